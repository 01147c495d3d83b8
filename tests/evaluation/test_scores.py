import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from emohelp.evaluation.scores import Evaluation, paired_test
from emohelp.evaluation.thresholds import operating_points


def evaluation(truth, predicted, speakers="a", **columns):
    rows = {"emotion": list(truth), "predicted": list(predicted), "speaker": speakers}
    return Evaluation(pd.DataFrame(rows | columns).assign(id=range(len(truth))))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from("xyz")), min_size=1))
def test_scores_equal_scikit_learns(pairs):
    truth, predicted = zip(*pairs, strict=True)
    result = evaluation(truth, predicted)
    options = {"labels": sorted(set(truth)), "average": "macro", "zero_division": 0}
    assert result.score() == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert result.score("uar") == pytest.approx(metrics.recall_score(truth, predicted, **options))
    assert result.score("f1") == pytest.approx(metrics.f1_score(truth, predicted, **options))


def test_the_majority_at_40_to_60_is_the_papers():
    majority = evaluation("aannn", "aaaaa").majority()
    assert (majority.score(), majority.score("f1")) == pytest.approx((0.6, 0.375))


def test_the_interval_resamples_speakers():
    # Five speakers always right and five always wrong: binomial quantiles of ten, however many rows.
    result = evaluation("x" * 1000, "x" * 500 + "y" * 500, np.repeat(range(10), 100))
    assert result.interval() == pytest.approx((0.2, 0.8))


def test_the_paired_p_is_the_sign_tests():
    speakers = np.repeat(range(5), 2)
    better, worse = (evaluation("xx" * 5, said * 5, speakers) for said in ("xx", "xy"))
    test = paired_test(better, worse)
    assert test["difference"] == test["low"] == 0.5
    assert test["p"] == pytest.approx(2 / 2**5, abs=0.015)
    assert paired_test(better, better)["p"] == 1


def test_precision_when_anger_is_rare():
    truth = ["anger"] * 5 + ["non-anger"] * 10
    result = evaluation(truth, truth, p_anger=[0.9] * 4 + [0.1] * 10 + [0.9])
    point = operating_points(result, np.array([0.5]), 0.05).iloc[0]
    assert point.tolist() == pytest.approx([0.8, 0.1, 0.04 / (0.04 + 0.095)])
