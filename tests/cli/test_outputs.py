"""No option destroys a file, and no name or terminal ends in a traceback."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from emohelp.models.archive import locate


@pytest.fixture
def belongings(manifest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(locate("light"), "model.npz")
    np.savez("arrays.npz", files=[1])
    for name in ("photo.png", "paper.pdf", "logo.svg", "scan.jpg"):
        Figure().savefig(name)
    return {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "line",
    [
        "features CLIP --out mine.csv",
        "features CLIP --out model.npz",
        "features CLIP --out arrays.npz",
        "predict CLIP --plot photo.png",
        "predict CLIP --plot paper.pdf",
        "evaluate mine.csv --figure logo.svg",
        "evaluate mine.csv --figure scan.jpg",
        "evaluate mine.csv --predictions mine.csv",
        "train mine.csv --out mine.csv",
        "train mine.csv --out arrays.npz",
    ],
)
def test_another_kind_of_file_is_never_replaced(belongings, command, synthetic, line):
    status, _, errors = command(*line.replace("CLIP", synthetic.file[0]).split())
    assert status == 1 and f"{line.split()[-1]}: it exists" in errors
    assert all(path.read_bytes() == content for path, content in belongings.items())


@pytest.mark.parametrize("name", ["f.csv", "f.npz", "p.png", "p.pdf", "p.svg", "p.jpg"])
def test_our_own_output_is_replaced(command, synthetic, tmp_path, name):
    line = ["features", "--out"] if name[0] == "f" else ["predict", "--model", "light", "--plot"]
    contents = []
    for clip in synthetic.file[[0, 5]]:
        assert command(*line, tmp_path / name, clip)[0] == 0
        contents.append((tmp_path / name).read_bytes())
    assert contents[0] != contents[1]


def test_features_that_someone_labelled_are_kept(command, synthetic, tmp_path):
    line = "features", synthetic.file[0], "--out", tmp_path / "f.csv"
    command(*line)
    pd.read_csv(tmp_path / "f.csv").copy().assign(mood="cross").to_csv(
        tmp_path / "f.csv", index=False
    )
    assert command(*line)[0] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_odd_names_on_a_cp1252_terminal(synthetic, tmp_path):
    for name in (os.fsdecode(b"caf\xe9.wav"), "złość.wav"):
        shutil.copy(synthetic.file[0], tmp_path / name)

    def run(*arguments):
        line = [sys.executable, "-m", "emohelp", *arguments, "."]
        variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.check_output(line, cwd=tmp_path, env=variables)

    output = run("predict", "--model", "light", "--plot", "t.png")
    assert b"caf" in output and "złość.wav".encode() in output
    run("features", "--out", "f.csv")
    assert len(pd.read_csv(tmp_path / "f.csv")) == 2
