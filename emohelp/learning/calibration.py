"""From scores to probabilities that mean what they say."""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """Probabilities along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def balanced_weights(targets: np.ndarray) -> np.ndarray:
    """A weight for each example, with mean one, so that every class weighs the same."""
    weights = 1 / np.bincount(targets)[targets]
    return weights / weights.mean()


def fit_sharpness(held_out_scores: np.ndarray, targets: np.ndarray) -> float:
    """The factor on scores that minimises the class-balanced log loss of their softmax.

    This is temperature scaling, which changes no decision. Targets are softened as in Platt's
    method, so that a few perfectly separated examples do not yield certainty.
    """
    count, classes = held_out_scores.shape
    soft = (np.eye(classes)[targets] * count + 1) / (count + classes)
    weights = balanced_weights(targets)
    low, high = -8.0, 8.0
    for _ in range(24):  # the loss is convex, so bisect on its slope
        middle = (low + high) / 2
        error = softmax(np.exp(middle) * held_out_scores) - soft
        slope = weights @ (error * held_out_scores).sum(axis=1)
        low, high = (low, middle) if slope > 0 else (middle, high)
    return float(np.exp(low))


def log_loss(scores: np.ndarray, targets: np.ndarray) -> float:
    """The class-balanced mean of ``-log softmax(scores)`` at the true class."""
    likelihood = softmax(scores)[np.arange(len(targets)), targets]
    return float(np.mean(-balanced_weights(targets) * np.log(likelihood + 1e-12)))
