"""From scores to probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax
from sklearn.utils.class_weight import compute_sample_weight


def balanced_weights(targets: np.ndarray) -> np.ndarray:
    """A weight for each example, with mean one, so that every class weighs the same."""
    return compute_sample_weight("balanced", targets)


def log_loss(scores: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The weighted mean of ``-log softmax(scores)`` at the true class; by default class-balanced.

    Targets are softened as in Platt's method, so that a few perfectly separated examples do not
    call for certainty.
    """
    count, classes = scores.shape
    logs = log_softmax(scores, axis=1)
    surprise = -(count * logs[np.arange(count), targets] + logs.sum(axis=1)) / (count + classes)
    return float(np.mean(surprise * (balanced_weights(targets) if weights is None else weights)))


def fit_sharpness(
    held_out_scores: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """The factor on scores with the least log loss: temperature scaling, which changes no decision."""
    weights = balanced_weights(targets) if weights is None else weights

    def loss(log_factor: float) -> float:
        return log_loss(np.exp(log_factor) * held_out_scores, targets, weights)

    return float(np.exp(minimize_scalar(loss, bounds=(-8, 8), method="bounded").x))


def fit_trust(
    held_out_scores: np.ndarray, targets: np.ndarray, weights: np.ndarray, conditions: np.ndarray
) -> np.ndarray:
    """How the log of that factor rises with each of (rows, conditions). Few rows say little.

    It may not fall: held-out data can suggest more trust in worse audio, but no new audio earns it.
    """
    start = np.log(fit_sharpness(held_out_scores, targets, weights))

    def loss(terms: np.ndarray) -> float:
        factors = np.exp(start + terms[0] + conditions @ terms[1:])[:, None]
        return log_loss(factors * held_out_scores, targets, weights) + 10 * terms @ terms / len(
            targets
        )

    bounds = [(None, None), *[(0, None)] * conditions.shape[1]]
    return minimize(loss, np.zeros(len(bounds)), bounds=bounds).x[1:]
