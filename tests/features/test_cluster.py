import os
import signal
import threading
import time

import pandas as pd
import pytest

from emohelp import evaluate, make_system, predict

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_same_results_also_when_a_worker_dies(synthetic, monkeypatch, tmp_path):
    systems = "light", make_system("gist", hidden=[8])
    expected = [evaluate(synthetic, system=system).predictions for system in systems]
    answers = predict(synthetic.file[:4])
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path))
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        monkeypatch.setenv("EMOHELP_SCHEDULER", cluster.scheduler_address)
        victim, written = cluster.workers[0].pid, []

        def kill_when_work_has_begun():
            deadline = time.monotonic() + 120
            while not written and time.monotonic() < deadline:
                written.extend(tmp_path.glob("fingerprints/*/*.npz"))
                time.sleep(0.005)
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill_when_work_has_begun)
        killer.start()
        found = [evaluate(synthetic, system=system).predictions for system in systems]
        killer.join()
        pd.testing.assert_frame_equal(predict(synthetic.file[:4]), answers, atol=1e-3)
        assert cluster.scheduler.n_tasks > 0 and 0 < len(written) < len(synthetic)
    for ours, theirs in zip(expected, found, strict=True):
        pd.testing.assert_frame_equal(ours, theirs, atol=1e-3)
