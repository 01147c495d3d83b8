"""Formants and their bandwidths, from the poles of a linear predictor."""

from functools import cache

import numba
import numpy as np

from emohelp.prosody.contours import fill_gaps
from emohelp.prosody.frames import project
from emohelp.prosody.spectrum import BIN_HZ

FORMANTS = 5
ORDER = 2 * FORMANTS
CEILING_HZ = 5500.0
EDGE_HZ = 50
WHITE_NOISE = 1e-3


def formants(power: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Five formant frequencies and their bandwidths in Hz, each of shape (5, frames).

    Ten poles are fitted to the pre-emphasised spectrum up to a ceiling C of 5500 Hz (Makhoul's
    selective linear prediction). A pole z is a formant at ``angle(z) C / pi`` with bandwidth
    ``-2 ln|z| C / pi``. Where a frame has fewer than five, the upper ones are interpolated from
    other frames; one that no frame has is put at the ceiling.

    The telephone band, 300-3400 Hz, holds only three or four formants. The poles left over model
    the band's upper edge, so formants 4 and 5 describe the channel more than the vocal tract, and
    the lower edge pushes a low F1 upwards. White noise 30 dB under each frame keeps the fit from
    following whatever is left in the empty band. Audio at 8 kHz has the same ceiling, with nothing
    above 4000 Hz: ten poles within 4000 Hz would put a false formant between F1 and F2.
    """
    weights = _emphasised_cosines(power.shape[1])
    hertz, bandwidths = _resonances(project(power, weights).astype(np.float64))
    return (
        np.array([fill_gaps(contour, CEILING_HZ) for contour in hertz]),
        np.array([fill_gaps(contour, CEILING_HZ / FORMANTS) for contour in bandwidths]),
    )


@cache
def _emphasised_cosines(bins: int) -> np.ndarray:
    """Weights from a power spectrum to lags 0 to 10 of the pre-emphasised autocorrelation."""
    hertz = np.arange(bins) * BIN_HZ
    angles = np.pi * hertz / CEILING_HZ
    emphasis = np.abs(1 - np.exp(-np.pi * EDGE_HZ / CEILING_HZ - 1j * angles)) ** 2
    emphasis[hertz > CEILING_HZ] = 0
    emphasis[hertz % CEILING_HZ == 0] /= 2  # the other bins also stand for negative frequencies
    weights = emphasis * np.cos(np.outer(np.arange(ORDER + 1), angles))
    weights[0] *= 1 + WHITE_NOISE
    return weights.astype(np.float32)


@numba.njit(cache=True, nogil=True)
def _resonances(correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hertz = np.full((FORMANTS, len(correlation)), np.nan, np.float32)
    bandwidths = hertz.copy()
    for i in range(len(correlation)):
        poles = upper_roots(levinson(correlation[i]))
        frequencies = np.arctan2(poles.imag, poles.real) * (CEILING_HZ / np.pi)
        frequencies[(frequencies < EDGE_HZ) | (frequencies > CEILING_HZ - EDGE_HZ)] = np.inf
        for k in range(len(poles)):
            lowest = np.argmin(frequencies)
            if frequencies[lowest] == np.inf:
                break
            hertz[k, i] = frequencies[lowest]
            bandwidths[k, i] = -np.log(_norm(poles[lowest])) * CEILING_HZ / np.pi
            frequencies[lowest] = np.inf
    return hertz, bandwidths


@numba.njit(cache=True, nogil=True)
def levinson(r: np.ndarray) -> np.ndarray:
    """The prediction polynomial ``[1, a1 ... ap]`` for the autocorrelation ``r[0 ... p]``."""
    a = np.zeros(len(r))
    a[0], error = 1.0, r[0]
    for order in range(1, len(r)):
        reflection = 0.0
        for j in range(order):
            reflection -= a[j] * r[order - j]
        reflection /= error
        for j in range(order // 2 + 1):
            low, high = a[j], a[order - j]
            a[j], a[order - j] = low + reflection * high, high + reflection * low
        error *= 1 - reflection**2
    return a


@numba.njit(cache=True, nogil=True)
def upper_roots(polynomial: np.ndarray) -> np.ndarray:
    """The roots above the real axis of a real polynomial, given from its highest power down.

    Each root found is divided out, with its conjugate if it has one.
    """
    a, degree = polynomial.copy(), len(polynomial) - 1
    roots, count = np.empty(degree // 2, np.complex128), 0
    while degree > 1:
        z = _laguerre(a, degree)
        if abs(z.imag) < 1e-6:
            for j in range(1, degree):
                a[j] += z.real * a[j - 1]
            degree -= 1
        else:
            a[1] += 2 * z.real * a[0]
            for j in range(2, degree - 1):
                a[j] += 2 * z.real * a[j - 1] - _norm(z) * a[j - 2]
            degree -= 2
            roots[count] = complex(z.real, abs(z.imag))
            count += 1
    return roots[:count]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _laguerre(a: np.ndarray, n: int) -> complex:
    """One root of the polynomial ``a[0 ... n]``, by Laguerre's method."""
    z = 0.1 + 0.9j  # a predictor's roots lie just inside the unit circle
    for iteration in range(1, 100):
        value, slope, half_curve = complex(a[0]), 0j, 0j
        for j in range(1, n + 1):
            half_curve = half_curve * z + slope
            slope = slope * z + value
            value = value * z + a[j]
        root = np.sqrt((n - 1) * ((n - 1) * slope * slope - 2 * n * value * half_curve))
        divisor = slope + root if _norm(slope + root) > _norm(slope - root) else slope - root
        step = n * value * divisor.conjugate() * (1 / (_norm(divisor) + 1e-300))
        z -= step if iteration % 10 else step / 2  # a short step breaks the rare cycle
        if _norm(step) < 1e-12:
            break
    return z


@numba.njit(cache=True, nogil=True)
def _norm(z: complex) -> float:
    return z.real**2 + z.imag**2
