import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from emohelp.learning.pca import principal_components


@pytest.mark.parametrize("shape", [(60, 300), (300, 40)], ids=["wide", "tall"])
def test_principal_components_equal_scikit_learns(shape):
    random, rank = np.random.default_rng(0), min(shape)
    strengths = np.arange(1, rank + 1) ** -0.65
    rows = (random.normal(size=(shape[0], rank)) * strengths) @ random.normal(size=(rank, shape[1]))
    found = principal_components((rows + 3).astype(np.float32))
    exact = PCA(0.9, svd_solver="full").fit(scale(rows))
    np.testing.assert_allclose(found.shares, exact.explained_variance_ratio_, rtol=1e-3)
    expected = exact.transform(scale(rows))
    expected /= np.sqrt(expected.var(axis=0).mean())
    np.testing.assert_allclose(abs((rows + 3 - found.mean) @ found.axes), abs(expected), atol=5e-3)


def test_the_limit_on_components_outranks_the_variance():
    rows = np.random.default_rng(0).normal(size=(50, 80))
    assert principal_components(rows, most=7).axes.shape == (80, 7)


def test_identical_rows_give_finite_scores():
    rows = np.ones((5, 9), np.float32)
    found = principal_components(rows)
    assert np.isfinite((rows - found.mean) @ found.axes).all()
