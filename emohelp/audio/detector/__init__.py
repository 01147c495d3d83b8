"""A small convolutional network that scores each 10 ms of a recording as speech or not."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emohelp.audio import RATE
from emohelp.storage import read_arrays

FRAME = RATE // 100
BANDS = 64
DILATIONS = (1, 2, 4, 8, 16, 1)
WEIGHTS = Path(__file__).with_name("weights.npz")

_WINDOW = 512
_NEARBY = 30  # frames on each side that a frame's level is compared with
_CONTEXT = 100  # frames on each side that can change a score, rounded up
_BLOCK = 2000
_LEAD = 10  # frames of silence around a recording, as in training


def scores(samples: np.ndarray) -> np.ndarray:
    """Log odds that each frame is speech, and that it is an intrusion beside speech.

    An intrusion is a sound such as a beep, which is neither the speech nor its background.

    Parameters
    ----------
    samples : numpy.ndarray
        Mono samples at 16 kHz, at any level.

    Returns
    -------
    numpy.ndarray
        One row of two scores for each 10 ms begun.

    Examples
    --------
    >>> scores(np.zeros(16000)).shape
    (100, 2)
    """
    count = -(-len(samples) // FRAME)
    result = np.empty((count, 2), np.float32)
    for first in range(0, count, _BLOCK):
        start = max(first - _CONTEXT, 0)
        block = samples[start * FRAME : (first + _BLOCK + _CONTEXT) * FRAME]
        block = block - block.mean()
        block /= np.abs(block).max() or 1
        block = np.pad(block, (_LEAD * FRAME, _LEAD * FRAME + -len(block) % (2 * FRAME)))
        kept = result[first : first + _BLOCK]
        kept[:] = _network(_features(block))[_LEAD + first - start :][: len(kept)]
    return result


def _features(samples: np.ndarray) -> np.ndarray:
    """Each frame's log-mel shape, and its level under the loudest nearby; two frames to a row."""
    window, filters = _analysis()
    padded = np.pad(samples.astype(np.float32), (_WINDOW - FRAME) // 2)
    frames = sliding_window_view(padded, _WINDOW)[::FRAME] * window
    # numpy keeps to single precision, which is twice as fast, only when it has a scale to apply.
    parts = np.fft.rfft(frames, norm="ortho").view(np.float32)
    bands = np.square(parts, out=parts) @ filters
    nearby = sliding_window_view(np.pad(bands.sum(axis=1), _NEARBY), 2 * _NEARBY + 1).max(axis=1)
    bands = bands / (nearby[:, None] + 1e-12) + 1e-9
    level = bands.sum(axis=1, keepdims=True)
    shape = np.log(bands / level + 1e-6)
    return np.hstack([shape / 3 + 2.3, np.log(level) / 2 + 1.5]).reshape(-1, 2 * BANDS + 2)


@cache
def _analysis() -> tuple[np.ndarray, np.ndarray]:
    """A Hann window, and mel filters over the real and imaginary part of each bin."""
    mels = np.log1p(np.fft.rfftfreq(_WINDOW, 1 / RATE) / 700)
    centres, width = np.linspace(np.log1p(100 / 700), np.log1p(7200 / 700), BANDS, retstep=True)
    filters = np.maximum(0, 1 - np.abs(mels[:, None] - centres) / width).repeat(2, axis=0)
    return np.hanning(_WINDOW + 1)[:-1].astype(np.float32), filters.astype(np.float32)


@cache
def _layers() -> list[np.ndarray]:
    """One matrix a layer, whose last row is the bias."""
    return [layer.astype(np.float32) for layer in read_arrays(WEIGHTS).values()]


def _network(rows: np.ndarray) -> np.ndarray:
    first, *middle, last = _layers()
    hidden = _convolve(rows, first, 1)
    for layer, dilation in zip(middle, DILATIONS, strict=True):
        hidden += _convolve(hidden, layer, dilation)
    return (hidden @ last[:-1] + last[-1]).reshape(-1, 2)


def _convolve(rows: np.ndarray, layer: np.ndarray, dilation: int) -> np.ndarray:
    before, now, after = layer[:-1].reshape(3, rows.shape[1], -1)
    total = rows @ now + layer[-1]
    total[dilation:] += rows[:-dilation] @ before
    total[:-dilation] += rows[dilation:] @ after
    return np.maximum(total, 0, out=total)
