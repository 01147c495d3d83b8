import weakref

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge as PlainRidge
from sklearn.preprocessing import scale

from emohelp.learning import pca
from emohelp.learning.calibration import balanced_weights, fit_sharpness, softmax
from emohelp.learning.classifier import deal
from emohelp.learning.network import Network
from emohelp.learning.ridge import LayerRidge, fit_ridge


def problem(rows, columns, classes=3):
    random = np.random.default_rng(0)
    targets = random.integers(classes, size=rows)
    inputs = random.normal(size=(rows, columns)).astype(np.float32)
    inputs[:, :classes] += 3 * np.eye(classes)[targets]
    return inputs, targets, random.integers(5, size=rows)


@pytest.mark.parametrize(
    "shape", [(60, 300), (500, 40), (2300, 2100)], ids=["wide", "tall", "iterated"]
)
def test_principal_components_equal_scikit_learns(shape):
    random = np.random.default_rng(0)
    rank = min(shape)
    strengths = np.arange(1, rank + 1) ** -0.65
    rows = (
        (random.normal(size=(shape[0], rank)) * strengths) @ random.normal(size=(rank, shape[1]))
    ) + 3
    found = pca.principal_components(lambda: np.array_split(rows.astype(np.float32), 7), 0.9)
    exact = PCA(0.9, svd_solver="full").fit(scale(rows))
    assert found["axes"].shape[1] == exact.n_components_
    np.testing.assert_allclose(found["shares"], exact.explained_variance_ratio_, rtol=5e-3)
    scores = (rows - found["mean"]) @ found["axes"]
    assert scores.var(axis=0).mean() == pytest.approx(1, abs=1e-3)
    assert abs(np.corrcoef(scores[:, 2], exact.transform(scale(rows))[:, 2])[0, 1]) > 0.9999


def test_pca_never_holds_all_rows(monkeypatch):
    monkeypatch.setattr(pca, "BLOCK", 100)
    made, alive = [], []

    def blocks():
        for seed in range(100):
            block = np.random.default_rng(seed).normal(size=(20, 8)).astype(np.float32)
            made.append(weakref.ref(block))
            alive.append(sum(reference() is not None for reference in made))
            yield block

    pca.principal_components(blocks, 0.9)
    assert max(alive) <= 7


def test_the_networks_gradients_equal_finite_differences():
    inputs, targets, _ = problem(20, 4)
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


@pytest.mark.parametrize("shape", [(40, 90), (120, 10)])
def test_ridges_closed_form_equals_training_without_each_speaker(shape):
    inputs, targets, speakers = problem(*shape)
    weights, held_out = fit_ridge(inputs, targets, speakers, (0.3,))
    length = np.sqrt((inputs**2).sum(axis=1).mean())
    design, wanted = (
        np.column_stack([inputs, np.full(len(inputs), length)]),
        np.eye(3)[targets] - 1 / 3,
    )

    def plain(rows):
        model = PlainRidge(0.3 * length**2, fit_intercept=False)
        return model.fit(design[rows], wanted[rows], balanced_weights(targets)[rows]).predict(
            design
        )

    np.testing.assert_allclose(inputs @ weights[:-1] + weights[-1], plain(speakers >= 0), atol=1e-4)
    for speaker in range(5):
        own = speakers == speaker
        np.testing.assert_allclose(held_out[own], plain(~own)[own], atol=1e-4)


def test_the_layer_that_knows_the_class_gets_the_weight():
    inputs, targets, speakers = problem(200, 40)
    emphasis = LayerRidge(runs=4).weigh(inputs, targets, speakers)
    assert emphasis[:10].min() == 1 and emphasis[10:].max() < 0.05


def test_calibration_recovers_a_known_factor():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20000, 3))
    targets = (softmax(2.5 * scores).cumsum(axis=1) < random.random((20000, 1))).sum(axis=1)
    assert fit_sharpness(scores, targets) == pytest.approx(2.5, rel=0.05)


def test_speakers_are_dealt_whole_and_evenly():
    speakers = np.repeat(list("abcde"), [6, 3, 3, 2, 2])
    assert deal(speakers, 2).tolist() == np.repeat([0, 1, 1, 0, 1], [6, 3, 3, 2, 2]).tolist()
