"""Rank features by their information gain ratio."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from emohelp.errors import InputError

BINS = 10
_BLOCK = 64  # features at a time, which then stay in the processor's cache


def gain_ratio(
    features: ArrayLike, labels: ArrayLike, *, rows: np.ndarray | None = None
) -> np.ndarray:
    """The information gain ratio of each feature for the turns' labels.

    ``(H(class) - H(class | side)) / H(side)``, where the side of a turn is whether its value is
    above a threshold. The paper gives no discretisation. As in Quinlan's C4.5, each feature is cut
    once, where the gain is largest; the thresholds tried are its nine deciles, so that no cut can
    earn a high ratio by splitting off a few outliers. Only the order of a feature's values matters.

    Parameters
    ----------
    features : array-like of shape (turns, features)
    labels : array-like of shape (turns,)
    rows : numpy.ndarray, optional
        The numbers of the turns to use, if not all. This saves a copy.

    Returns
    -------
    numpy.ndarray
        A value from 0 to 1 for each feature. A constant feature scores 0.

    Examples
    --------
    >>> gain_ratio([[1, 5], [2, 5], [8, 5], [9, 5]], ["calm", "calm", "angry", "angry"])
    array([1., 0.])
    """
    features, labels = np.asarray(features), np.asarray(labels)
    if features.ndim != 2 or labels.shape != features.shape[:1] or len(labels) == 0:
        raise InputError(
            f"invalid shapes {features.shape} and {labels.shape}; "
            "pass (turns, features) and one label for each turn"
        )
    rows = np.arange(len(labels)) if rows is None else rows
    rows = rows[np.argsort(labels[rows], kind="stable")]
    totals = np.unique(labels[rows], return_counts=True)[1]
    deciles = (np.arange(1, BINS) * len(rows) - 1) // BINS
    below = np.zeros((features.shape[1], len(deciles), len(totals)), np.int64)
    for first in range(0, features.shape[1], _BLOCK):
        block = features[rows, first : first + _BLOCK]
        if not np.isfinite(block).all():
            raise InputError("invalid features (NaN or infinity); remove or fill them")
        columns = np.array(block.T, np.result_type(block, np.float32), order="C")
        thresholds = np.ascontiguousarray(np.sort(columns, axis=1)[:, deciles])
        below[first : first + _BLOCK] = _count_below(columns, thresholds, totals)
    sides = np.stack([below, totals - below], axis=-2)  # (features, thresholds, 2, classes)
    split = _entropy(sides.sum(axis=-1))
    gain = _entropy(totals) + split - _entropy(sides.reshape(*split.shape, 2 * len(totals)))
    # Rounded, so that of equal gains the lowest threshold wins on every machine.
    best = np.arange(len(gain)), gain.round(12).argmax(axis=1)
    return np.clip(gain[best].round(12) / np.maximum(split[best], 1e-12), 0, 1)


def _entropy(counts: np.ndarray) -> np.ndarray:
    """``-sum(p log2 p)`` along the last axis."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return -np.sum(p * np.log2(np.where(p > 0, p, 1)), axis=-1)


@numba.njit(cache=True, nogil=True)
def _count_below(columns: np.ndarray, thresholds: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Turns of each class at or below each threshold. The turns come in order of class."""
    counts = np.zeros((len(columns), thresholds.shape[1], len(totals)), np.int64)
    for label, end in enumerate(np.cumsum(totals)):
        for feature in range(len(columns)):
            values = columns[feature, end - totals[label] : end]
            for k, threshold in enumerate(thresholds[feature]):
                count = 0
                for i in range(len(values)):
                    count += values[i] <= threshold
                counts[feature, k, label] = count
    return counts
