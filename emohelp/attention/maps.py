"""Receptive fields, the dyadic pyramid and centre-surround feature maps (Kalinli, Eq. 2).

Images are shaped (time, frequency). Scale 1 is the spectrogram, and each next one is half as large.
"""

from functools import cache, lru_cache

import numpy as np
from numba import njit

from emohelp.attention.cochlea import FRAME_RATE

FEATURES = ("intensity", "frequency", "temporal", "rising", "falling")
MAX_SCALES = 8
_REACH = 4


@cache
def receptive_fields() -> np.ndarray:
    """A Gaussian and four Gabor filters, in the order of ``FEATURES``, shaped (5, 9, 9).

    A half-period is three cells: 30 ms, or 0.125 octave. ``rising`` is 45 degrees, ``falling`` 135.
    """
    time, frequency = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]
    envelope = np.exp(-(time**2 + frequency**2) / (2 * 2.2**2))
    fields = [np.exp(-(time**2 + frequency**2) / 2)]
    for across in (frequency, time, (frequency - time) / 2**0.5, (frequency + time) / 2**0.5):
        wave = np.cos(2 * np.pi * across / 6)
        fields.append(envelope * (wave - np.average(wave, weights=envelope)))  # blind to level
    return np.array([field / field[field > 0].sum() for field in fields], np.float32)


def scale_count(window: float) -> int:
    """How many scales a scene of ``window`` seconds has: eight from 1.28 s, seven at 1 s."""
    return min(MAX_SCALES, int(np.log2(round(window * FRAME_RATE))) + 1)


def scale_pairs(scales: int) -> list[tuple[int, int]]:
    """The centre and surround scales that Eq. 2 compares."""
    return [(c, c + delta) for c in (2, 3, 4) for delta in (3, 4) if c + delta <= scales]


def pyramid(image: np.ndarray, scales: int) -> dict[int, np.ndarray]:
    """The image at each scale, blurred by (1, 3, 3, 1) / 8 and halved. Edges are repeated."""
    levels = {1: image}
    for scale in range(2, scales + 1):
        levels[scale] = _halve(levels[scale - 1])
    return levels


def respond(image: np.ndarray) -> np.ndarray:
    """How strongly each receptive field answers to the image, shaped (5, time, frequency)."""
    return _correlate(image, receptive_fields())


def features_by_scale(image: np.ndarray, scales: int) -> dict[int, np.ndarray]:
    """The five features from scale 2 up: the image of the scale before, filtered and halved."""
    return {
        scale + 1: np.array([_halve(response) for response in respond(level)])
        for scale, level in pyramid(image, scales - 1).items()
    }


def feature_maps(image: np.ndarray, scales: int) -> dict[tuple[int, int], np.ndarray]:
    """Eq. 2: ``|centre - surround|`` for each pair of scales, shaped (5, time, frequency).

    ``image`` is float32, and its length is a multiple of ``2 ** (scales - 1)``.
    """
    seen = features_by_scale(image, scales)
    maps = {}
    for centre, surround in scale_pairs(scales):
        _, frames, channels = seen[surround].shape
        factor = 2 ** (surround - centre)
        difference = _stretch(frames, factor) @ (seen[surround] @ _stretch(channels, factor).T)
        difference -= seen[centre]
        maps[centre, surround] = np.abs(difference, out=difference)
    return maps


@lru_cache(maxsize=128)
def _stretch(size: int, factor: int) -> np.ndarray:
    """The matrix that interpolates ``size`` cells linearly to ``size * factor``."""
    positions = np.clip((np.arange(size * factor) + 0.5) / factor - 0.5, 0, size - 1)
    return np.maximum(0, 1 - np.abs(positions[:, None] - np.arange(size))).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def _halve(image: np.ndarray) -> np.ndarray:
    frames, channels = image.shape
    half = np.empty((frames // 2, channels // 2), np.float32)
    row = np.empty(channels + 2, np.float32)
    for t in range(len(half)):
        before, after = image[max(2 * t - 1, 0)], image[min(2 * t + 2, frames - 1)]
        for f in range(channels):
            row[f + 1] = before[f] + after[f] + 3 * (image[2 * t, f] + image[2 * t + 1, f])
        row[0], row[-1] = row[1], row[-2]
        for f in range(channels // 2):
            half[t, f] = (row[2 * f] + row[2 * f + 3] + 3 * (row[2 * f + 1] + row[2 * f + 2])) / 64
    return half


@njit(cache=True, nogil=True, fastmath=True)
def _correlate(image: np.ndarray, fields: np.ndarray) -> np.ndarray:
    frames, channels = image.shape
    side, width = 2 * _REACH + 1, channels + 2 * _REACH
    # Flattened, a shift in time and frequency is one offset, and the inner loop is long.
    padded = np.zeros((frames + side) * width, np.float32)
    for t in range(frames + 2 * _REACH):
        row = image[min(max(t - _REACH, 0), frames - 1)]
        for f in range(width):
            padded[t * width + f] = row[min(max(f - _REACH, 0), channels - 1)]
    responses = np.empty((len(fields), frames, channels), np.float32)
    for index in range(len(fields)):
        total = np.zeros(frames * width, np.float32)
        for dt in range(side):
            taps, shifted = fields[index, dt].copy(), padded[dt * width :]
            for i in range(len(total)):
                value = total[i]
                for df in range(2 * _REACH + 1):
                    value += taps[df] * shifted[i + df]
                total[i] = value
        for t in range(frames):
            summed, response = total[t * width :], responses[index, t]
            for f in range(channels):
                response[f] = abs(summed[f])
    return responses
