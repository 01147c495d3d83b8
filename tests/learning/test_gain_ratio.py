import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from emohelp.errors import InputError
from emohelp.learning.ranking import gain_ratio


def test_worked_example():
    labels = list("nnnnaaaa")
    perfect = [1, 2, 3, 4, 5, 6, 7, 8]
    # Five turns (4 n, 1 a) against three (all a): the gain is 1 - 5/8 H(1/5) = 0.5488 bits,
    # and the split's own entropy is H(3/8) = 0.9544 bits.
    partial = [0, 0, 0, 0, 0, 1, 1, 1]
    useless, constant = [0, 1] * 4, [3] * 8
    found = gain_ratio(np.transpose([perfect, partial, useless, constant]), labels)
    np.testing.assert_allclose(found, [1, 0.5488 / 0.9544, 0, 0], atol=1e-4)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("turns", [37, 200])
def test_against_a_plain_search(classes, turns):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=turns)
    features = (rng.normal(size=(turns, 8)) + np.outer(labels, np.linspace(0, 1, 8))).round(1)
    expected = []
    for column in features.T:
        cuts = np.sort(column)[[-(-k * turns // 10) - 1 for k in range(1, 10)]]
        side = max((column > cut for cut in cuts), key=lambda s: mutual_info_score(labels, s))
        expected.append(mutual_info_score(labels, side) / entropy(np.bincount(side)))
    np.testing.assert_allclose(gain_ratio(features, labels), expected, atol=1e-9)


def test_only_the_order_of_values_matters():
    rng = np.random.default_rng(0)
    features, labels, shuffle = rng.normal(size=(90, 20)), np.arange(90) % 3, rng.permutation(90)
    changed = gain_ratio(np.exp(features[shuffle]), np.array(["z", "x", "y"])[labels[shuffle]])
    np.testing.assert_allclose(changed, gain_ratio(features, labels), atol=1e-9)


def test_one_class_has_nothing_to_gain():
    assert gain_ratio(np.arange(10.0).reshape(5, 2), np.ones(5)).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("features", "labels"),
    [(np.ones((3, 2)), [0, 1]), ([1, 2], [0, 1]), (np.ones((0, 2)), []), ([[np.nan]], [0])],
)
def test_unusable_input_is_refused(features, labels):
    with pytest.raises(InputError, match="invalid"):
        gain_ratio(features, labels)
