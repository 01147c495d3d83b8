"""Principal components of a sample of wide rows."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh


class Components(NamedTuple):
    """``(rows - mean) @ axes`` are the scores. ``shares`` of the variance go with the axes."""

    mean: np.ndarray
    axes: np.ndarray
    shares: np.ndarray


def principal_components(rows: np.ndarray, *, variance: float = 0.9, most: int = 240) -> Components:
    """The fewest components of the standardised rows that keep a share of their variance.

    They come from the rows' dot products, which is several times faster than scikit-learn's
    ``PCA`` when columns outnumber rows.

    Parameters
    ----------
    rows : numpy.ndarray
        Shaped (rows, columns). Memory grows with the square of the number of rows.
    variance : float
        The share to keep.
    most : int
        A limit on the number of components, which holds even if they keep less.

    Returns
    -------
    Components
        Scaled so that the scores have a mean variance of one.

    Examples
    --------
    >>> on_a_line = np.outer(np.arange(10.0), [1, 2, 3])
    >>> principal_components(on_a_line).axes.shape
    (3, 1)
    """
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    spread = np.maximum(spread, 0.01 * spread.mean() + 1e-12)  # do not blow up a constant column
    standardised = (rows - mean) / spread
    products = standardised @ standardised.T
    values, vectors = eigh(products, driver="evd", check_finite=False)
    values = np.maximum(values[::-1], 1e-12)
    shares = values / values.sum()
    kept = min(int(np.searchsorted(np.cumsum(shares), variance)) + 1, most, len(values))
    axes = standardised.T @ vectors[:, ::-1][:, :kept].copy() / np.sqrt(values[:kept])
    # An eigenvector's sign is arbitrary, and would differ between processors.
    axes *= np.sign(np.cos(np.arange(len(mean)) ** 2.0) @ axes)
    axes /= spread[:, None] * np.sqrt(values[:kept].mean() / len(rows))
    return Components(mean, axes, shares[:kept])
