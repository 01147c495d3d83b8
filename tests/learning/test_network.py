import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from emohelp.learning.network import Network


def test_the_network_is_a_scikit_learn_classifier():
    check_estimator(Network(hidden=16), on_skip=None)


def test_the_networks_gradients_equal_finite_differences():
    inputs, targets = np.random.default_rng(0).normal(size=(20, 4)), np.arange(20) % 3
    network = Network(hidden=3, epochs=1).fit(inputs, targets)
    names = ["first_", "first_bias_", "second_", "second_bias_"]
    for name in names:
        setattr(network, name, getattr(network, name).astype(float))
    loss, gradients = network.gradients(inputs, targets)
    for name, gradient in zip(names, gradients, strict=True):
        weights = getattr(network, name)
        for index in np.ndindex(weights.shape):
            weights[index] += 1e-6
            slope = (network.gradients(inputs, targets)[0] - loss) / 1e-6
            weights[index] -= 1e-6
            assert gradient[index] == pytest.approx(slope, abs=1e-4)


def test_the_network_learns_what_no_line_can():
    points = np.random.default_rng(0).normal(0, 4, size=(3000, 2))
    sides = points.prod(axis=1) > 0
    network = Network(epochs=40, learning_rate=0.02, decay=0).fit(points[:2000], sides[:2000])
    assert network.score(points[2000:], sides[2000:]) > 0.95
