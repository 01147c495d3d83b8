"""How well a stretch of speech could be heard, which says how far to trust an answer about it."""

import numpy as np

from emohelp.audio import RATE

NAMES = ("log_seconds", "log_level_range")
_FRAME = RATE // 50


def conditions(samples: np.ndarray) -> np.ndarray:
    """The log of its length, and of the range in dB that noise has left between soft and loud."""
    power = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME).var(axis=1)
    soft, loud = np.percentile(10 * np.log10(power + 1e-9), [10, 95])
    return np.log([len(samples) / RATE, loud - soft + 1], dtype=np.float32)
