"""nbval must pass on a sound copy of the project, and fail on one with a broken stage."""

import os
import shutil
import subprocess
import sys

import pytest

from emohelp.environment import BUNDLE


@pytest.mark.parametrize(
    ("notebook", "source", "sound", "broken", "complaint"),
    [
        ("02-filterbank", "attention/cochlea.py", "+ 1) - 0.5", "+ 1) - 3.5", "mismatch"),
        ("07-network", "learning/network.py", "error[truth] -= 1", "error[truth] += 1", "stored"),
    ],
    ids=["an exact output", "a fitted score"],
)
def test_a_broken_stage_turns_nbval_red(
    corpus, tmp_path, notebook, source, sound, broken, complaint
):
    corpus("emodb")
    for folder in ("emohelp", "notebooks", "book", "data_manifests"):
        shutil.copytree(BUNDLE / folder, tmp_path / folder)

    def nbval():
        options = (
            "--nbval",
            "--nbval-current-env",
            "--nbval-sanitize-with",
            "notebooks/sanitize.cfg",
        )
        return subprocess.run(
            [sys.executable, "-m", "pytest", *options, f"notebooks/{notebook}.ipynb"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )

    assert nbval().returncode == 0
    path = tmp_path / "emohelp" / source
    path.write_text(path.read_text().replace(sound, broken))
    red = nbval()
    assert red.returncode == 1 and complaint in red.stdout
