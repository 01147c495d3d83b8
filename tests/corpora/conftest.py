from dataclasses import replace

import numpy as np
import pytest
import soundfile

from emohelp.corpora import CORPORA, catalogue
from emohelp.corpora.rebuild import tabulate


@pytest.fixture
def data(tmp_path, monkeypatch):
    """An empty EMOHELP_DATA, beside an empty cache."""
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("EMOHELP_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "data"


@pytest.fixture
def record():
    """Write a recording of noise, different each time."""
    rng = np.random.default_rng(0)

    def write(path, seconds=0.5, rate=16_000, channels=1, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        samples = rng.normal(0, 0.1, (round(seconds * rate), channels))
        soundfile.write(path, samples, rate, **options)
        return path

    return write


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Make a folder the makers' original of a corpus: its table is rebuilt from it."""

    def rebuild(name, root):
        monkeypatch.setattr(catalogue, "MANIFESTS", tmp_path)
        monkeypatch.setitem(CORPORA, name, replace(CORPORA[name], downloads=[]))
        tabulate(CORPORA[name], root).to_csv(CORPORA[name].table_path, index=False)

    return rebuild


@pytest.fixture
def original(data, tmp_path, record, publish):
    """A six-file URDU as its makers would hold it, outside EMOHELP_DATA."""
    root = tmp_path / "makers"
    for take in (1, 2, 3):
        record(root / "Angry" / f"SM1_F{take}_A0{take}.wav")
        record(root / "Sad" / f"SF2_F{take}_S0{take}.wav")
    publish("urdu", root)
    return root
