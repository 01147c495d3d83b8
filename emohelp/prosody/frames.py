"""Cut a signal into frames every 10 ms, and measure what needs no spectrum."""

import numba
import numpy as np

FRAME_RATE = 100
FLOOR_DB = 60


def frame(samples: np.ndarray, rate: int, *, seconds: float) -> np.ndarray:
    """A read-only view of shape (frames, seconds * rate), with zeros beyond the signal's ends.

    Frame ``i`` is centred on ``(i + 0.5) * 10 ms``, whatever its length. There is one frame for
    each whole 10 ms of signal.
    """
    hop, size = rate // FRAME_RATE, round(seconds * rate)
    margin = np.zeros((size - hop) // 2, samples.dtype)
    padded = np.concatenate([margin, samples, margin])
    return np.lib.stride_tricks.sliding_window_view(padded, size)[::hop]


def hann(size: int) -> np.ndarray:
    """The Hann window, sampled at the middle of each step so that it is symmetric and never 0."""
    return (np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2).astype(np.float32)


def floored(power: np.ndarray) -> np.ndarray:
    """Add a constant 60 dB under the mean, so that an empty band or a mute gap is steady."""
    return power + np.float32(power.mean() * 10 ** (-FLOOR_DB / 10) + 1e-16)


def intensity(frames: np.ndarray) -> np.ndarray:
    """``10 log10(sum(w x^2) / sum(w))`` of each frame, for a Hann window w: dB re full scale."""
    window = hann(frames.shape[1])
    return 10 * np.log10(floored(np.einsum("ij,ij,j->i", frames, frames, window) / window.sum()))


def zero_crossing_rate(samples: np.ndarray, rate: int, *, seconds: float) -> np.ndarray:
    """Changes of sign per second, in each frame.

    A sample counts as negative only when it is more than 60 dB of the signal's RMS below zero, so
    that rounding noise in a mute gap crosses nothing.
    """
    negative = samples < -samples.std() * 10 ** (-FLOOR_DB / 20)
    crossings = np.diff(negative, prepend=negative[:1])
    return frame(crossings, rate, seconds=seconds).sum(axis=1, dtype=np.uint16) / seconds


@numba.njit(cache=True, nogil=True, fastmath=True)
def project(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``rows @ weights.T``, without the threads that BLAS would start for so small a product."""
    product = np.empty((len(rows), len(weights)), np.float32)
    for i in range(len(rows)):
        for j in range(len(weights)):
            total = np.float32(0)
            for k in range(rows.shape[1]):
                total += rows[i, k] * weights[j, k]
            product[i, j] = total
    return product
