import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import Ridge as PlainRidge
from sklearn.utils.estimator_checks import parametrize_with_checks

from emohelp.learning import least_squares
from emohelp.learning.calibration import balanced_weights, fit_sharpness
from emohelp.learning.ridge import LayerRidge, RatingRidge, Ridge, WaryRidge, fit_ridge


def problem(rows, columns):
    random = np.random.default_rng(0)
    targets = random.integers(3, size=rows)
    inputs = random.normal(size=(rows, columns)).astype(np.float32)
    inputs[:, :3] += 3 * np.eye(3)[targets]
    return inputs, targets, random.integers(3, size=rows)


@parametrize_with_checks([Ridge(), WaryRidge(), LayerRidge(), RatingRidge()])
def test_scikit_learns_contract(estimator, check):
    if (
        check.func.__name__ != "check_array_api_input"
    ):  # it skips itself unless SciPy is set up for it
        check(estimator)


@pytest.mark.parametrize("shape", [(40, 90), (120, 10)], ids=["wide", "tall"])
def test_held_out_scores_equal_training_without_each_speaker(shape):
    inputs, targets, speakers = problem(*shape)
    weights, held_out = fit_ridge(inputs.__getitem__, targets, speakers, (0.3,))
    length = np.sqrt((inputs**2).sum(axis=1).mean())
    design = np.column_stack([inputs, np.full(len(inputs), length)])
    wanted, importance = np.eye(3)[targets] - 1 / 3, balanced_weights(targets)

    def plain(rows):
        model = PlainRidge(0.3 * length**2, fit_intercept=False)
        return model.fit(design[rows], wanted[rows], importance[rows]).predict(design)

    np.testing.assert_allclose(inputs @ weights[:-1] + weights[-1], plain(speakers >= 0), atol=1e-4)
    for speaker in range(3):
        own = speakers == speaker
        np.testing.assert_allclose(held_out[own], plain(~own)[own], atol=1e-4)


def test_a_tall_table_is_read_in_blocks(monkeypatch):
    monkeypatch.setattr(least_squares, "BLOCK", 50)
    inputs, targets, speakers = problem(1000, 10)
    sizes = []
    fit_ridge(lambda rows: sizes.append(len(rows)) or inputs[rows], targets, speakers, (1.0,))
    assert max(sizes) <= 50


def test_the_layer_that_knows_the_class_gets_the_weight():
    inputs, targets, speakers = problem(200, 40)
    emphasis = LayerRidge(runs=4).weigh(inputs.__getitem__, targets, speakers)
    assert emphasis[:10].min() == 1 and emphasis[10:].max() < 0.05


def test_predicted_ratings_spread_as_the_true_ones_do():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(3000, 5))
    ratings = 3 + inputs[:, 0] + random.normal(size=3000)
    said = RatingRidge().fit(inputs[:2000], ratings[:2000]).predict(inputs[2000:])
    assert (said.mean(), said.std()) == pytest.approx((3, 2**0.5), abs=0.15)
    assert np.corrcoef(said, ratings[2000:])[0, 1] == pytest.approx(0.5**0.5, abs=0.05)


def test_calibration_recovers_a_known_factor():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20000, 3))
    targets = (softmax(2.5 * scores, axis=1).cumsum(axis=1) < random.random((20000, 1))).sum(axis=1)
    assert fit_sharpness(scores, targets) == pytest.approx(2.5, rel=0.05)


def test_a_wary_ridge_is_as_sure_as_it_is_right_in_each_condition():
    inputs, targets, speakers = problem(6000, 8)
    noisy = np.arange(6000) % 2 == 0
    inputs[noisy, :3] += np.random.default_rng(1).normal(0, 5, (3000, 3))
    inputs[:, -1] = ~noisy
    fitted = WaryRidge().fit(inputs[:4000], targets[:4000], speakers[:4000])
    for rows in (slice(4000, None, 2), slice(4001, None, 2)):
        sureness = fitted.predict_proba(inputs[rows]).max(axis=1).mean()
        assert sureness == pytest.approx(fitted.score(inputs[rows], targets[rows]), abs=0.04)


def test_a_wary_ridge_is_less_sure_of_a_row_that_is_strange_in_other_ways():
    inputs, targets, speakers = problem(2000, 40)
    fitted, strange = WaryRidge().fit(inputs, targets, speakers), inputs[:200].copy()
    strange[:, 3:-2] *= 5
    usual, odd = (fitted.predict_proba(x).max(axis=1).mean() for x in (inputs[:200], strange))
    assert odd < usual - 0.05
