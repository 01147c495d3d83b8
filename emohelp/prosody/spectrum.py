"""The short-time spectrum and its descriptors: loudness, MFCCs, centroid, roll-off and flux."""

from functools import cache

import numba
import numpy as np
import scipy.fft

from emohelp.prosody.frames import hann, project

BIN_HZ = 31.25  # 512 points at 16 kHz and 256 at 8 kHz, so a bin means the same at both
MEL_BANDS = 32
MFCCS = 16
ROLL_OFF = 0.95
LOUDNESS_EXPONENT = 0.23


def power_spectrum(frames: np.ndarray, size: int) -> np.ndarray:
    """The power of Hann-windowed frames, padded to ``size``: shape (frames, size / 2 + 1).

    Scaled so that a row sums to the frame's mean square.
    """
    window = hann(frames.shape[1])
    window *= np.sqrt(2 / (size * np.sum(window**2)))
    padded = np.zeros((len(frames), size), np.float32)
    np.multiply(frames, window, out=padded[:, : len(window)])
    return _squared_magnitude(scipy.fft.rfft(padded))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _squared_magnitude(spectrum: np.ndarray) -> np.ndarray:
    return spectrum.real**2 + spectrum.imag**2


def loudness(power: np.ndarray) -> np.ndarray:
    """Zwicker's sum of ``E^0.23`` over critical bands one Bark apart, in relative units.

    A band's excitation E is the power under a triangular filter. Recordings carry no calibration,
    so the result is not in sones and there is no threshold of hearing.
    """
    return (project(power, _bark_filters(power.shape[1])) ** LOUDNESS_EXPONENT).sum(axis=1)


def mfcc(power: np.ndarray) -> np.ndarray:
    """Coefficients 0 to 15 of the orthonormal DCT-II of 32 mel bands in dB: shape (frames, 16).

    The bands run from 0 Hz to half the sample rate, so the two rates give different coefficients.
    """
    levels = 10 * np.log10(project(power, _mel_filters(power.shape[1])))
    return scipy.fft.dct(levels, norm="ortho")[:, :MFCCS]


def centroid(power: np.ndarray) -> np.ndarray:
    """The centre of spectral mass, ``sum(f P) / sum(P)``, in Hz."""
    hertz = np.arange(power.shape[1], dtype=np.float32) * BIN_HZ
    return project(power, hertz[None])[:, 0] / power.sum(axis=1)


@numba.njit(cache=True, nogil=True, fastmath=True)
def roll_off(power: np.ndarray) -> np.ndarray:
    """The frequency in Hz of the first bin at which 95 % of a frame's power is reached."""
    hertz = np.empty(len(power), np.float32)
    for i in range(len(power)):
        missing, k = ROLL_OFF * power[i].sum() - power[i, 0], 0
        while missing > 0 and k < power.shape[1] - 1:
            k += 1
            missing -= power[i, k]
        hertz[i] = k * BIN_HZ
    return hertz


def flux(power: np.ndarray) -> np.ndarray:
    """The distance from the previous frame's magnitude spectrum, both scaled to unit length.

    It lies between 0 and the root of 2. The first frame repeats the second.
    """
    change = np.diff(np.sqrt(power / power.sum(axis=1, keepdims=True)), axis=0)
    distance = np.sqrt(np.einsum("ij,ij->i", change, change))
    return np.concatenate([distance[:1], distance])


@cache
def _bark_filters(bins: int) -> np.ndarray:
    hertz = np.arange(bins) * BIN_HZ
    bark = 13 * np.arctan(0.00076 * hertz) + 3.5 * np.arctan((hertz / 7500) ** 2)
    return _triangles(bark, int(bark[-1]))


@cache
def _mel_filters(bins: int) -> np.ndarray:
    mel = np.log1p(np.arange(bins) * BIN_HZ / 700)
    return _triangles(mel / mel[-1] * (MEL_BANDS + 1), MEL_BANDS)


def _triangles(scale: np.ndarray, count: int) -> np.ndarray:
    """Filters that peak where ``scale`` is 1, 2 ... ``count`` and end at the next one's peak."""
    return np.maximum(0, 1 - np.abs(scale - np.arange(1, count + 1)[:, None])).astype(np.float32)
