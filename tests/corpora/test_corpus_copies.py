"""Which local copies are found, accepted and refused."""

import os
import shutil

import pytest

from emohelp.corpora import fetch, load, overview
from emohelp.errors import InputError, UnavailableError


@pytest.fixture
def copy(original, data):
    return shutil.copytree(original, data / "urdu")


def present():
    return set(overview().query("present")["name"])


def test_a_copy_is_read_and_left_untouched(copy, data):
    before = {path: path.stat().st_mtime_ns for path in data.rglob("*")}
    row = load("urdu").iloc[0]
    assert row.dropna().to_dict() == {
        "id": "SF2_F1_S01",
        "corpus": "urdu",
        "file": str(copy / "Sad" / "SF2_F1_S01.wav"),
        "speaker": "urdu/SF2",
        "emotion": "sadness",
        "language": "Urdu",
        "sex": "female",
        "text": "",
    }
    assert present() == {"urdu"}
    assert {path: path.stat().st_mtime_ns for path in data.rglob("*")} == before


@pytest.mark.parametrize("name", ["deep/er/SF2_F1_S01.flac", "SF2_F1_S01.WAV", "SF2_F1_S01.mp3"])
def test_another_container_rate_or_depth_is_accepted(copy, record, name):
    (copy / "Sad" / "SF2_F1_S01.wav").unlink()
    converted = record(copy / name, rate=44_100, channels=2)
    assert load("urdu")["file"][0] == str(converted)


def test_wav_is_preferred_to_mp3(copy, record):
    record(copy / "A" / "SF2_F1_S01.mp3")
    assert load("urdu")["file"][0].endswith(".wav")


def test_a_missing_file_is_refused_by_name(copy):
    load("urdu")
    (copy / "Sad" / "SF2_F2_S02.wav").unlink()
    with pytest.raises(InputError, match="recordings are missing: SF2_F2_S02\\.") as refusal:
        load("urdu")
    assert not isinstance(refusal.value, UnavailableError)  # which a book build would forgive
    assert present() == set()


def test_a_padded_file_is_refused_by_name(copy, record):
    record(copy / "Sad" / "SF2_F2_S02.wav", seconds=2)
    with pytest.raises(InputError, match=r"SF2_F2_S02.wav \(2.00 s, not 0.50 s\)"):
        fetch("urdu")


def test_a_git_lfs_pointer_is_explained(copy):
    (copy / "Sad" / "SF2_F2_S02.wav").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="SF2_F2_S02.wav: this is a Git LFS pointer"):
        load("urdu")


def test_folders_are_searched_in_order_and_the_cache_last(original, data, tmp_path, monkeypatch):
    monkeypatch.setenv("EMOHELP_DATA", f"{tmp_path / 'first'}{os.pathsep}{data}")
    for parent in (tmp_path / "cache" / "corpora", data, tmp_path / "first"):
        assert shutil.copytree(original, parent / "urdu") == fetch("urdu")


def test_a_subset_does_not_pass_for_the_whole_but_the_whole_serves_it(
    data, tmp_path, record, publish
):
    root = data / "nemo"
    for stem in ("AA0_anger_1", "AA0_anger_11"):
        record(root / "samples" / f"{stem}.wav")
    (root / "data.tsv").write_text(
        "file_id\temotion\tspeaker_id\tgender\n"
        "AA0_anger_1.wav\tanger\t  AA0\tmale\nAA0_anger_11.wav\tanger\tAA0\tmale\n"
    )
    publish("nemo", root)
    assert load("nemo-full")["speaker"].tolist() == ["nemo/AA0"] * 2
    shutil.copytree(root, tmp_path / "whole")
    (root / "samples" / "AA0_anger_11.wav").unlink()
    with pytest.raises(UnavailableError):
        load("nemo-full")
    shutil.rmtree(root)
    (tmp_path / "whole").rename(data / "nemo-full")
    assert load("nemo")["id"].tolist() == ["AA0_anger_1"]


def test_an_absent_corpus_says_where_to_get_it_and_put_it(data, tmp_path):
    with pytest.raises(UnavailableError, match="catalog.ldc.upenn.edu") as absence:
        load("ldc")
    assert str(tmp_path / "cache" / "corpora" / "ldc") in str(absence.value)
