"""What a fitted ridge model computes. It needs only numpy, so that ``predict`` starts quickly."""

import numpy as np


def squash(inputs: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """``tanh(z / 2)`` of the standardised inputs, so that no outlier decides."""
    scaled = inputs - mean
    scaled /= 2 * spread
    return np.tanh(scaled, out=scaled)


def outputs(
    inputs: np.ndarray, mean: np.ndarray, spread: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The squashed inputs times ``weights``, whose last row is the bias."""
    return squash(inputs, mean, spread) @ weights[:-1] + weights[-1]


def wary_outputs(
    inputs: np.ndarray, mean: np.ndarray, spread: np.ndarray, weights: np.ndarray, trust: np.ndarray
) -> np.ndarray:
    """Those outputs over their strangeness, times a factor set by the last ``len(trust)`` inputs."""
    squashed = squash(inputs, mean, spread)
    factors = np.exp(squashed[:, -len(trust) :] @ trust) / strangeness(squashed)
    return (squashed @ weights[:-1] + weights[-1]) * factors[:, None]


def strangeness(squashed: np.ndarray) -> np.ndarray:
    """How far each row lies from the training rows' mean. Far rows get large outputs for that alone."""
    return np.sqrt(np.mean(squashed**2, axis=1) + 0.01)


def normalised(log_odds: np.ndarray) -> np.ndarray:
    """Each row's softmax."""
    return np.exp(log_odds - np.logaddexp.reduce(log_odds.astype(float), axis=1, keepdims=True))
