import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from emohelp import evaluate, make_system, parallel
from emohelp.audio import files
from emohelp.features.extractor import Extractor
from emohelp.storage import replacing

CALLS = []


class Length(Extractor):
    version = 1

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


def test_a_new_version_is_described_again(synthetic, monkeypatch):
    Length().transform(synthetic.file[0])
    monkeypatch.setattr(Length, "version", 2)
    Length().transform(synthetic.file[0])
    assert len(CALLS) == 2


def test_a_class_from_a_notebook_cell_works_and_its_edits_are_never_stale(synthetic):
    def cell(value):
        names = {"Length": Length, "np": np}
        exec(f"class Mine(Length):\n def describe(self, piece): return np.array([{value}])", names)
        return names["Mine"]().transform(synthetic.file[0]).item()

    assert [cell(1), cell(2)] == [1, 2]


def test_the_cache_is_private_and_a_command_shows_and_clears_it(synthetic, empty_cache, command):
    (empty_cache / "features").mkdir(parents=True)
    (empty_cache / "features" / "mine.txt").write_text("not the cache's")
    Length().transform(list(synthetic.file[:2]))
    entries = list(empty_cache.rglob("*.npz"))
    assert len(entries) == 4
    assert not any(
        path.stat().st_mode & 0o077 for entry in entries for path in (entry, entry.parent)
    )
    assert "features: 2 entries" in command("cache")[1]
    assert "nothing is kept" in command("cache", "--clear")[1]
    assert [path.name for path in empty_cache.rglob("*.*")] == ["mine.txt"]


def test_a_cache_that_cannot_be_written_costs_no_result(synthetic, empty_cache):
    empty_cache.write_text("a file, so that even root cannot make folders in it")
    assert evaluate(synthetic).score() > 0.7


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b"",
        lambda b: b[: len(b) // 2],
        lambda b: b.replace(b"<f4", b">f4"),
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


def test_a_long_recording_is_described_in_stretches(synthetic):
    Length(rate=16000).transform([np.resize(files.read(synthetic.file[0]), 120 * 16000)])
    assert max(CALLS) <= 10 * 16000 and sum(CALLS) > 100 * 16000
