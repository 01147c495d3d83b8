"""The synthetic stand-ins."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from emohelp.audio import RATE
from emohelp.audio.files import read
from emohelp.audio.speech import stretches
from emohelp.corpora import CORPORA, classes_of, describe, load


@pytest.fixture(autouse=True)
def demo(monkeypatch):
    monkeypatch.setenv("EMOHELP_DATA", "")
    monkeypatch.setenv("EMOHELP_DEMO", "1")


@pytest.mark.parametrize("name", CORPORA)
def test_a_stand_in_has_its_corpus_classes_and_invents_no_votes(name):
    corpus, table = CORPORA[name], load(name)
    assert set(table["emotion"]) == set(corpus.classes or corpus.facts()["emotion"])
    assert table["id"].is_unique and table["id"].equals(describe(name)["id"])
    assert table.groupby("emotion")["speaker"].nunique().min() == (4 if corpus.has_audio else 20)
    assert table["listeners"].isna().all()
    assert (table["text"] != "").all() == (corpus.has_text or name == "urdu")
    assert ("syllables" in table) == (name == "emodb")


def test_every_recording_is_distinct_and_passes_for_speech():
    files = [file for name in CORPORA for file in load(name)["file"] if file]
    recordings = [read(file) for file in files]
    for samples in recordings:
        assert stretches(samples)
        assert RATE <= len(samples) <= 1.5 * RATE
    assert len({samples.tobytes() for samples in recordings}) == len(files) > 500


def test_syllable_labels_fit_the_audio():
    for row in load("emodb").itertuples():
        samples = read(row.file)
        for start, end in np.round(np.array(row.syllables) * RATE).astype(int):
            middle = (start + end) // 2
            assert samples[middle : middle + 320].std() > 3 * samples[start : start + 80].std()


def test_anger_is_brighter_than_sadness():
    table = load("emodb", "anger,sadness")
    brightness = table["file"].map(read).map(lambda audio: np.diff(audio).std() / audio.std())
    anger, sadness = brightness.groupby(table["emotion"]).mean()[classes_of(table)]
    assert anger > 1.2 * sadness


def test_both_emotale_languages_share_speakers():
    assert set(load("emotale-en")["speaker"]) == set(load("emotale-da")["speaker"])


def test_a_lost_file_comes_back_the_same():
    table = load("urdu")
    file = Path(table["file"][5])
    before = file.read_bytes()
    file.unlink()
    pd.testing.assert_frame_equal(load("urdu"), table)
    assert file.read_bytes() == before
