"""Rank features by their information gain ratio."""

import numba
import numpy as np

from emohelp.errors import InputError

BINS = 10


def gain_ratio(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The gain ratio, from 0 to 1, of each column of (turns, features) for the turns' labels.

    ``(H(class) - H(class | side)) / H(side)``, where the side of a turn is whether its value is
    above a threshold. The paper gives no discretisation. As in Quinlan's C4.5, each feature is cut
    once, where the gain is largest; the thresholds tried are its nine deciles, so that no cut can
    earn a high ratio by splitting off a few outliers. Only the order of a feature's values
    matters. A constant feature scores 0.
    """
    features, labels = np.asarray(features), np.asarray(labels)
    if features.ndim != 2 or labels.shape != features.shape[:1] or len(labels) == 0:
        raise InputError(
            f"invalid shapes {features.shape} and {labels.shape}; "
            "pass (turns, features) and one label for each turn"
        )
    if not np.isfinite(features).all():
        raise InputError("invalid features (NaN or infinity); remove or fill them")
    codes = np.unique(labels, return_inverse=True)[1]
    totals = np.bincount(codes)
    deciles = (np.arange(1, BINS) * len(codes) - 1) // BINS
    columns = np.array(features.T, np.result_type(features, np.float32), order="C")
    thresholds = np.ascontiguousarray(np.sort(columns, axis=1)[:, deciles])
    below = _count_below(columns, thresholds, codes, len(totals))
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
def _count_below(
    columns: np.ndarray, thresholds: np.ndarray, codes: np.ndarray, classes: int
) -> np.ndarray:
    """Turns of each class at or below each threshold: shape (features, thresholds, classes)."""
    counts = np.zeros((len(columns), thresholds.shape[1], classes), np.int64)
    for label in range(classes):
        members = np.flatnonzero(codes == label)
        for feature in range(len(columns)):
            values = columns[feature][members]
            for k, threshold in enumerate(thresholds[feature]):
                count = 0
                for i in range(len(values)):
                    count += values[i] <= threshold
                counts[feature, k, label] = count
    return counts
