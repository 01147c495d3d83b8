"""The committed facts, and the real corpora where they are present."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from emohelp.corpora import classes_of, describe, fetch, load, normalise_emotion
from emohelp.corpora.emotions import keep_classes
from emohelp.errors import InputError


@pytest.mark.parametrize(
    ("name", "rows", "speakers", "angry"),
    [
        ("emodb", 535, 10, 127),
        ("ravdess", 864, 24, 192),
        ("ravdess-full", 1440, 24, 192),
        ("cremad", 1067, 20, 277),
        ("cremad-full", 7441, 91, 1271),
        ("nemo", 355, 9, 87),
        ("nemo-full", 4481, 9, 749),
        ("emotale-en", 300, 12, 60),
        ("emotale-da", 375, 15, 75),
        ("banglaser", 1463, 34, 306),
        ("urdu", 400, 29, 100),
        ("meld", 13_708, 1432, 1607),
        ("shemo", 3000, 87, 1042),
    ],
)
def test_facts_need_no_local_copy(data, name, rows, speakers, angry):
    facts = describe(name)
    assert list(facts) == ["id", "speaker", "emotion", "sex", "seconds", "listeners"]
    assert len(facts) == facts["id"].nunique() == rows
    assert facts["speaker"].nunique() == speakers
    assert (facts["emotion"] == "anger").sum() == angry


def test_emotale_has_the_same_adults_in_both_languages():
    english, danish = (set(describe(f"emotale-{half}")["speaker"]) for half in ("en", "da"))
    assert english < danish
    assert not danish & {"emotale/008", "emotale/009", "emotale/014"}


def test_listeners_are_the_votes_for_the_intended_emotion():
    # Of the nine who only heard this happy clip, six chose neutral.
    assert describe("cremad").set_index("id")["listeners"]["1001_IEO_HAP_LO"] == 0.333
    assert describe("ravdess")["listeners"].isna().all()


@pytest.mark.parametrize("name", ["emodb", "ravdess", "cremad", "nemo", "meld"])
def test_a_real_copy_loads_as_described(corpus, name):
    shared = ["id", "speaker", "emotion", "sex", "listeners"]
    table = corpus(name)
    pd.testing.assert_frame_equal(table[shared], describe(name)[shared])
    assert (table["file"] != "").all() == (name != "meld")
    assert (table["text"] != "").all() == (name in ("emodb", "cremad", "meld"))


def test_emodb_has_the_papers_classes(corpus):
    table = corpus("emodb", "Angry, happy,sad,neutral,bored")
    counts = table["emotion"].value_counts()[classes_of(table)]
    assert counts.tolist() == [127, 71, 62, 79, 81]


def test_emodb_syllables_lie_in_order_within_the_audio(corpus):
    for spans, seconds in zip(
        corpus("emodb")["syllables"], describe("emodb")["seconds"], strict=True
    ):
        assert all(start < end for start, end in spans)
        assert (np.diff([0, *np.ravel(spans), seconds]) >= 0).all()


@pytest.mark.parametrize("function", [load, fetch, describe])
def test_an_unknown_name_gets_the_choices(function):
    with pytest.raises(InputError, match="'emobd'; choose from .*emodb"):
        function("emobd")


def test_a_corpus_without_a_table_says_so():
    with pytest.raises(InputError, match="no table of facts .* ldc"):
        describe("ldc")


@pytest.mark.parametrize(
    ("label", "name"),
    [(" ANGRY ", "anger"), ("joy", "happiness"), ("Non_Anger", "non-anger"), ("Fed  up", "fed up")],
)
def test_spellings_meet(label, name):
    assert normalise_emotion(label) == name


MOODS = pd.DataFrame({"emotion": ["zeal", "calm", "awe", "sadness", "anger"]})


def test_classes_have_a_fixed_order():
    assert classes_of(MOODS) == ["anger", "sadness", "calm", "awe", "zeal"]


def test_non_anger_pools_the_rest():
    pooled = keep_classes(MOODS, ["angry", "non-anger"], "moods")
    assert pooled["emotion"].tolist() == ["non-anger"] * 4 + ["anger"]


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        ("anger,boredom", "moods has no class boredom; choose from anger, sadness, calm, awe"),
        ("calm,non-anger", "already pools calm"),
        ("", "no class is given"),
    ],
)
def test_impossible_classes_are_refused(classes, message):
    with pytest.raises(InputError, match=message):
        keep_classes(MOODS, classes, "moods")


def test_importing_leaves_the_heavy_libraries_alone():
    code = "import sys, emohelp.corpora; print({'requests', 'scipy', 'soundfile'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
