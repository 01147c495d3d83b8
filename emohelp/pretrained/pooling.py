"""From an encoder's states to one vector for a stretch of speech."""

import numpy as np

from emohelp.audio import RATE
from emohelp.voice.conditions import conditions

_FRAME = RATE // 50


def pooled(states: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Each layer's mean over (layers, frames, width), then the speech's conditions.

    A frame counts by the root of its amplitude, so that pauses and their noise count little.
    """
    frames = np.pad(samples, (0, 2 * _FRAME), "reflect")[: states.shape[1] * _FRAME]
    weights = (frames.reshape(-1, _FRAME).var(axis=1) ** 0.25 + 1e-3).astype(np.float32)
    return np.append(weights @ states / weights.sum(), conditions(samples))
