import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from emohelp import cache, make_system, parallel
from emohelp.audio import files
from emohelp.evaluation.protocol import evaluate
from emohelp.features.extractor import Extractor
from emohelp.storage import replacing
from emohelp.systems import gist

CALLS = []


class Length(Extractor):
    def __init__(self, *, unit=1, rate=None):
        self.unit = unit
        self.rate = rate

    def describe(self, piece):
        CALLS.append(len(piece.samples))
        return np.array([len(piece.samples) / self.unit])


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    CALLS.clear()
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_same_audio_is_described_once_under_any_name(synthetic, tmp_path):
    soundfile.write(tmp_path / "copy.flac", soundfile.read(synthetic.file[0])[0], 16000)
    assert Length().transform(synthetic.file[0]) == Length().transform(tmp_path / "copy.flac")
    assert len(CALLS) == 1


def test_new_audio_or_settings_are_described_again(synthetic, tmp_path):
    path = shutil.copy(synthetic.file[0], tmp_path / "a.wav")
    first = Length().transform(path)
    assert Length(unit=2).transform(path) == first / 2
    soundfile.write(path, np.tile(files.read(path), 2), 16000)
    assert Length().transform(path) > 1.9 * first


def test_the_code_version_follows_logic_and_not_comments(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    (tmp_path / "part").mkdir()
    versions = []
    for source in ("GAIN = 1", '"""Words."""\nGAIN = 1  # why', "GAIN = 2"):
        (tmp_path / "part" / "a.py").write_text(source)
        versions.append(cache.code_version.__wrapped__("part"))
    assert versions[0] == versions[1] != versions[2]


@pytest.mark.parametrize("name", ["gist", "prosody", "light"])
def test_an_extractor_names_all_the_signal_code_that_it_runs(synthetic, name):
    from emohelp.features.clips import as_clips

    extractor, piece = make_system(name).features, as_clips(synthetic)[0].pieces()[0]
    extractor.describe(piece)  # compiles
    run = set()
    sys.setprofile(lambda frame, *_: run.add(frame.f_globals.get("__name__", "")))
    try:
        extractor.describe(piece)
    finally:
        sys.setprofile(None)
    packages = {module.split(".")[1] for module in run if module.startswith("emohelp.")}
    assert packages - {"systems"} == set(extractor.sources)


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b"",
        lambda b: b[: len(b) // 2],
        lambda b: b.replace(b"<f8", b">f8"),
        lambda b: b"junk",
    ],
)
def test_a_damaged_entry_is_computed_again(synthetic, empty_cache, damage):
    expected = Length().transform(synthetic.file[0])
    for entry in empty_cache.rglob("*.npz"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert Length().transform(synthetic.file[0]) == expected
    assert len(CALLS) == 2


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_failed_run_keeps_its_finished_work(synthetic, tmp_path):
    with pytest.raises(ValueError, match="absent"):
        Length().transform([*synthetic.file[:3], tmp_path / "absent.wav"])
    Length().transform(list(synthetic.file[:4]))
    assert len(CALLS) == 4


def test_two_runs_share_one_cache(manifest):
    command = [sys.executable, "-m", "emohelp", "evaluate", manifest, "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0] and first == second


def test_a_new_hidden_size_computes_no_features_or_pca(synthetic, monkeypatch):
    evaluate(synthetic, system=make_system("gist", hidden=[4]))
    monkeypatch.setattr(gist, "principal_components", None)
    monkeypatch.setattr(gist.hearing, "hear", None)
    assert "M=6 seed=0" in evaluate(synthetic, system=make_system("gist", hidden=[6])).predictions


def test_processes_give_the_same_features_in_the_cache_now_in_force(
    synthetic, monkeypatch, tmp_path
):
    expected = make_system("prosody").features.transform(synthetic)
    monkeypatch.setattr(parallel, "TRIAL_JOBS", 2)
    monkeypatch.setattr(parallel, "WORTH_PROCESSES", 0)
    monkeypatch.setenv("EMOHELP_JOBS", "2")
    for name in ("first", "second"):
        monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path / name))
        np.testing.assert_array_equal(
            make_system("prosody").features.transform(synthetic), expected
        )
        assert len(list(tmp_path.glob(f"{name}/features/*/*.npz"))) == len(synthetic)


def test_a_long_recording_is_described_in_pieces(synthetic):
    five_minutes = np.resize(files.read(synthetic.file[0]), 300 * 16000)
    Length(rate=16000).transform([five_minutes])
    assert len(CALLS) == 10 and max(CALLS) <= 30 * 16000
