"""From scores to probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.utils.class_weight import compute_sample_weight


def balanced_weights(targets: np.ndarray) -> np.ndarray:
    """A weight for each example, with mean one, so that every class weighs the same."""
    return compute_sample_weight("balanced", targets)


def fit_sharpness(held_out_scores: np.ndarray, targets: np.ndarray) -> float:
    """The factor on scores that minimises the class-balanced log loss of their softmax.

    This is temperature scaling, which changes no decision. Targets are softened as in Platt's
    method, so that a few perfectly separated examples do not yield certainty.
    """
    count, classes = held_out_scores.shape
    soft = (np.eye(classes)[targets] * count + 1) / (count + classes)
    wanted = soft * balanced_weights(targets)[:, None]

    def loss(log_factor: float) -> float:
        return -np.sum(wanted * log_softmax(np.exp(log_factor) * held_out_scores, axis=1))

    return float(np.exp(minimize_scalar(loss, bounds=(-8, 8), method="bounded").x))


def log_loss(scores: np.ndarray, targets: np.ndarray) -> float:
    """The class-balanced mean of ``-log softmax(scores)`` at the true class."""
    surprise = -log_softmax(scores, axis=1)[np.arange(len(targets)), targets]
    return float(np.mean(balanced_weights(targets) * surprise))
