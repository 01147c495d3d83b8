import numpy as np
import pandas as pd
import pytest

from emohelp.evaluation.scores import Evaluation
from emohelp.study import polzehl
from emohelp.study.results import Results

TRUTH = np.tile(["anger"] * 2 + ["non-anger"] * 3, 400)


def answers(accuracy):
    right = np.random.default_rng(round(100 * accuracy)).random(len(TRUTH)) < accuracy
    return np.where(right, TRUTH, np.where(TRUTH == "anger", "non-anger", "anger"))


def result(accuracy, **variants):
    turns = pd.DataFrame({"speaker": (np.arange(len(TRUTH)) // 100).astype(str), "emotion": TRUTH})
    others = {name: answers(value) for name, value in variants.items()}
    return Evaluation.of(turns.assign(id=turns.index), predicted=answers(accuracy), **others)


def claims(calls, dialogues):
    return polzehl.claims(
        Results("", {"calls": list(calls)}, evaluations=calls),
        Results("", {"dialogues": list(dialogues)}, evaluations=dialogues),
    )


def row(table, start):
    return table[table.index.str.startswith(start)].iloc[0]


@pytest.mark.parametrize(
    ("data", "voice", "verdict"),
    [
        ("urdu", 0.8, "reproduced"),
        ("urdu", 0.61, "undecided"),
        ("urdu", 0.5, "not reproduced"),
        ("emodb", 0.8, "not testable on a stand-in"),
    ],
)
def test_only_free_words_test_whether_the_voice_beats_them(data, voice, verdict):
    table = claims({data: result(0.7, voice=voice, words=0.6)}, {})
    assert row(table, "The voice beats").verdict == verdict


def test_a_published_score_is_never_reproduced_on_a_stand_in():
    found = row(claims({"emodb": result(1, voice=1, words=0.5)}, {}), "The voice: f1 77.2")
    assert found.verdict == "not testable on a stand-in"
    assert found.ours.startswith("100.0") and "EMO-DB, simulated telephone" in found.name


def test_a_general_claim_is_judged_on_its_worst_corpus():
    found = row(claims({}, {"meld": result(0.9), "shemo": result(0.2)}), "Words beat")
    assert found.verdict == "not reproduced" and "ShEMO" in found.name


def test_the_gap_between_f_measures_is_the_evaluations_own():
    measured = result(0.65)
    gap = measured.f_measures()["non-anger"] - measured.f_measures()["anger"]
    found = row(claims({}, {"meld": measured}), "Words have a lower F")
    assert found.ours.startswith(f"{100 * gap:+.1f}")
