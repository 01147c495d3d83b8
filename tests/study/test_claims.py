import numpy as np
import pandas as pd
import pytest
from scipy import stats

from emohelp.evaluation.scores import Evaluation
from emohelp.study import claims


def answers(*confusions):
    """An evaluation with one speaker for each matrix of counts."""
    rows = [
        (f"s{speaker}", "abcde"[true], "abcde"[said])
        for speaker, counts in enumerate(confusions)
        for (true, said), count in np.ndenumerate(counts)
        for _ in range(count)
    ]
    table = pd.DataFrame(rows, columns=["speaker", "emotion", "predicted"])
    return Evaluation(table.assign(id=table.index.astype(str), corpus="toy"))


@pytest.mark.parametrize(
    ("bar", "verdict"), [(0.7, "reproduced"), (0.75, "undecided"), (0.91, "not reproduced")]
)
def test_the_whole_interval_decides(bar, verdict):
    assert claims.Claim("x", 0.8, 0.7, 0.9, bar).verdict == verdict


def test_a_score_on_other_data_is_shown_but_not_judged():
    claim = claims.Claim("x", 0.2, 0.1, 0.3, 0.4, stand_in=True)
    assert claim.verdict == "not testable on a stand-in"
    assert claim.evidence == "20.0 (10.0–30.0), short of that figure"


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([[13, 7, 0, 0, 0]] * 5, True),
        ([[12, 8, 0, 0, 0]] * 5, False),
        ([[88, 0], [0, 12]], False),
        ([[87, 1], [10, 2]], True),
    ],
)
def test_collapse_is_judged_against_the_true_shares(counts, expected):
    assert claims.collapsed(answers(counts)) == expected


def test_a_collapsed_model_confirms_nothing():
    good = answers(*[[[19, 1], [1, 19]], [[18, 2], [2, 18]]] * 6)
    weak, stuck = (answers(*[counts] * 12) for counts in ([[11, 9], [9, 11]], [[20, 0], [19, 1]]))
    assert claims.beats("x", good, weak).verdict == "reproduced"
    assert claims.beats("x", good, stuck).verdict == "undecided"
    assert claims.reaches("x", stuck, 0.9).verdict == "not reproduced"


def test_a_leads_interval_is_students_for_balanced_speakers():
    hits = np.array([[9, 5], [8, 6], [10, 4], [7, 7], [9, 3]])
    result = answers(*[[[a, 10 - a], [10 - b, b]] for a, b in hits])
    claim = claims.leads("x", result, lambda rates: pd.Series([rates.a.a - rates.b.b]))
    expected = stats.ttest_rel(*hits.T / 10).confidence_interval()
    assert (claim.low, claim.high) == pytest.approx(expected)
