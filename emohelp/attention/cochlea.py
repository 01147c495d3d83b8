"""The early auditory system: cochlear filters, hair cells and lateral inhibition."""

from functools import cache

import numpy as np
from numba import njit

from emohelp.audio import RATE
from emohelp.errors import InputError

CHANNELS = 128
PER_OCTAVE = 24
FRAME_RATE = 100
CENTRES = 440 * 2 ** ((np.arange(CHANNELS) - 30) / PER_OCTAVE)
# Each filter, relative to its channel's centre. Broad poles below and a sharp one at the centre
# give the shallow low side; a notch just above gives the steep high side.
POLES = ((0.84, 2.5), (0.97, 6.0), (1.03, 11.0))  # frequency, Q
NOTCH = 1.17
SATURATION = 0.5
MEMBRANE = float(np.exp(-2 * np.pi * 4000 / RATE))
_HOP = RATE // FRAME_RATE
# Inhibition needs one filter more than there are channels; the rest fill the last SIMD register.
_LANES = 144


def auditory_spectrogram(samples: np.ndarray, rate: int) -> np.ndarray:
    """The auditory spectrogram of speech.

    Parameters
    ----------
    samples : numpy.ndarray
        Mono floats.
    rate : int
        Their rate, which must be 16000.

    Returns
    -------
    numpy.ndarray
        Shaped (frames, 128). Frame ``t`` is the mean over the 20 ms around ``t / 100`` s. Channel
        ``k`` answers most to ``CENTRES[k]`` Hz.

    Examples
    --------
    >>> tone = 0.05 * np.sin(2 * np.pi * 440 * np.arange(8000) / 16_000)
    >>> round(CENTRES[auditory_spectrogram(tone, 16_000).mean(axis=0).argmax()])
    440
    """
    if rate != RATE or samples.ndim != 1 or samples.dtype.kind != "f":
        raise InputError("pass mono floats at 16000 Hz; emohelp.audio.files.from_array makes them")
    frames = _listen(np.ascontiguousarray(samples, np.float32), _coefficients())
    frames[1:] += frames[:-1]
    frames /= 2 * _HOP
    return frames


def filterbank() -> np.ndarray:
    """The 129 filters as SciPy's second-order sections, shaped (129, 3, 6), with unit peak gain.

    The first section's zero at 0 Hz is the hair cell's differentiator.
    """
    steps = np.arange(CHANNELS + 1) - 0.5  # a channel is the difference of the filters around it
    angles = 2 * np.pi / RATE * CENTRES[0] * 2 ** (steps / PER_OCTAVE)
    sections = np.zeros((CHANNELS + 1, len(POLES), 6))
    sections[:, :, [0, 3]] = 1
    for section, (ratio, q) in enumerate(POLES):
        radius = np.exp(-ratio * angles / (2 * q))
        sections[:, section, 4] = -2 * radius * np.cos(ratio * angles)
        sections[:, section, 5] = radius**2
    sections[:, 0, 1] = -1
    sections[:, 2, 1] = -2 * np.cos(np.minimum(NOTCH * angles, np.pi))
    sections[:, 2, 2] = 1
    near_centre = np.outer(angles, np.linspace(0.8, 1.05, 126))
    sections[:, 0, :2] /= np.abs(response(sections, near_centre)).max(axis=1, keepdims=True)
    return sections


def response(sections: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Each filter's complex gain at ``angles`` in radians a sample, shaped (filters, angles)."""
    delays = np.exp(-1j * np.atleast_2d(angles)[:, None, :] * np.arange(3)[:, None])
    return np.prod((sections[:, :, :3] @ delays) / (sections[:, :, 3:] @ delays), axis=1)


@cache
def _coefficients() -> np.ndarray:
    sections = filterbank()
    rows = np.zeros((8, _LANES), np.float32)
    rows[:6, : CHANNELS + 1] = sections[:, :, 4:].reshape(-1, 6).T
    rows[6, : CHANNELS + 1] = sections[:, 0, 0]
    rows[7, : CHANNELS + 1] = sections[:, 2, 1]
    return rows.ravel()


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _listen(samples: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Sums of the inhibited hair-cell outputs over each 10 ms."""
    n, real = _LANES, np.float32
    sums = np.zeros((len(samples) // _HOP, CHANNELS), real)
    # One array with constant offsets, so that the compiler sees no overlap and vectorises.
    # Rows 0-7 are coefficients, 8-13 the sections' last two values, 14 hair cells, 15 sums.
    w = np.zeros(16 * n, real)
    w[: 8 * n] = coefficients
    previous = real(0)
    for frame in range(len(sums)):
        for sample in samples[frame * _HOP : (frame + 1) * _HOP]:
            # The offset keeps the filters from decaying into slow denormal numbers in silence.
            velocity = (sample - previous) + real(1e-15)
            previous = sample
            for k in range(n):
                a1, a2, b1 = w[8 * n + k], w[9 * n + k], w[10 * n + k]
                b2, c1, c2 = w[11 * n + k], w[12 * n + k], w[13 * n + k]
                a = w[6 * n + k] * velocity - w[k] * a1 - w[n + k] * a2
                b = a - w[2 * n + k] * b1 - w[3 * n + k] * b2
                c = b - w[4 * n + k] * c1 - w[5 * n + k] * c2
                w[8 * n + k], w[9 * n + k], w[10 * n + k] = a, a1, b
                w[11 * n + k], w[12 * n + k], w[13 * n + k] = b1, c, c1
                motion = c + w[7 * n + k] * c1 + c2
                current = motion / (real(1) + abs(motion) * real(1 / SATURATION))
                w[14 * n + k] = current + real(MEMBRANE) * (w[14 * n + k] - current)
            for k in range(CHANNELS):
                w[15 * n + k] += max(w[14 * n + k + 1] - w[14 * n + k], real(0))
        for k in range(CHANNELS):
            sums[frame, k] = w[15 * n + k]
            w[15 * n + k] = 0
    return sums
