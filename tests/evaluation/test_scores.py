import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from emohelp.errors import InputError
from emohelp.evaluation.ratings import Ratings, concordance
from emohelp.evaluation.scores import Evaluation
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


def test_the_users_columns_survive_beside_the_answers():
    own = {
        "fold": [7, 8],
        "own_fold": [1, 2],
        "predicted": ["u", "v"],
        "p_id": [3, 4],
        "age": [5, 6],
    }
    table = pd.DataFrame({"speaker": "a", "emotion": ["x", "y"], "syllables": 0} | own).set_axis(
        [9, 4]
    )
    result = Evaluation.of(table, fold=[0, 0], predicted=["x", "x"], p_x=[0.9, 0.6])
    rows = result.predictions
    assert list(rows.filter(regex="^p_")) == ["p_x"] and "syllables" not in rows
    kept = rows[["own_fold", "own_own_fold", "own_predicted", "own_p_id", "age"]]
    assert kept.T.to_numpy().tolist() == list(own.values())
    assert result.by("fold").accuracy.to_dict() == {7: 1, 8: 0}


def test_a_breakdown_counts_every_clip():
    result = evaluation("xxyyxy", "xxyxyy", list("ababcc"), age=[20, 20, 20, 20, None, None])
    table = result.by("age")
    assert table[["n", "speakers", "accuracy"]].to_numpy().tolist() == [[4, 2, 0.75], [2, 1, 0.5]]
    assert table.accuracy_low.isna().tolist() == [False, True]
    json.dumps(result.summary(by="age"), allow_nan=False)
    with pytest.raises(InputError, match="unknown column 'height'"):
        result.by("height")


def test_the_concordance_is_lins():
    x, y = np.random.default_rng(0).normal(1e6, [[1], [2]], (2, 50))
    y = (x + y) / 2 + 1
    lin = 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)
    table = pd.DataFrame({"speaker": list("abcde") * 10, "predicted": x})
    result = Ratings.of(table, target="predicted", predicted=y)
    low, high = result.interval()
    assert -1 < low < result.summary()["ccc"] == pytest.approx(lin)
    assert lin < high < 1
    assert concordance(x, x) == 1 and concordance([2, 2], [2, 2]) == 0


def test_precision_when_anger_is_rare():
    truth = ["anger"] * 5 + ["non-anger"] * 10
    result = evaluation(truth, truth, p_anger=[0.9] * 4 + [0.1] * 10 + [0.9])
    point = operating_points(result, np.array([0.5]), 0.05).iloc[0]
    assert point.tolist() == pytest.approx([0.8, 0.1, 0.04 / (0.04 + 0.095)])
