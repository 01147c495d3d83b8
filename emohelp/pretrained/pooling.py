"""From an encoder's states to one vector for a stretch of speech."""

import numpy as np

from emohelp.audio import RATE

_FRAME = RATE // 50
# The last values of a vector, which say how well the speech could be heard and not how it sounds.
CONDITIONS = 2


def pooled(states: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Each layer's mean over (layers, frames, width), in which pauses count less than speech.

    The ``CONDITIONS`` follow: the log of the length, and of the range in dB that noise has left.
    """
    frames = np.pad(samples, (0, 2 * _FRAME), "reflect")[: states.shape[1] * _FRAME]
    power = frames.reshape(-1, _FRAME).var(axis=1) + 1e-9
    weights = (power**0.25).astype(np.float32)
    quiet, loud = np.percentile(10 * np.log10(power), [10, 95])
    conditions = np.log([len(samples) / RATE, loud - quiet + 1])
    return np.append(weights @ states / weights.sum(), conditions).astype(np.float32)
