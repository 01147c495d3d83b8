"""Formants and their bandwidths, from the poles of a linear predictor."""

from functools import cache

import numba
import numpy as np

from emohelp.prosody.contours import fill_gaps
from emohelp.prosody.frames import project
from emohelp.prosody.spectrum import BIN_HZ

FORMANTS = 5
ORDER = 2 * FORMANTS
CEILING_HZ = 5500
EDGE_HZ = 50
WHITE_NOISE = 1e-4


def formants(power: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Five formant frequencies and their bandwidths in Hz, each of shape (5, frames).

    Ten poles are fitted to the pre-emphasised spectrum up to a ceiling C of 5500 Hz, or 4000 Hz
    at a rate of 8 kHz (Makhoul's selective linear prediction). A pole z is a formant at
    ``angle(z) C / pi`` with bandwidth ``-2 ln|z| C / pi``. Where a frame has fewer than five, the
    upper ones are interpolated from other frames; one that no frame has is put at the ceiling.

    The telephone band, 300-3400 Hz, holds only three or four formants. The poles left over settle
    between them or at the band's upper edge, so the upper "formants" describe the spectrum's shape
    and not the vocal tract, and an F1 under 300 Hz is read too high. White noise 40 dB under each
    frame keeps the fit from following whatever is left in the empty band.
    """
    bins = min(power.shape[1], round(CEILING_HZ / BIN_HZ) + 1)
    ceiling = (bins - 1) * BIN_HZ
    correlation = project(np.ascontiguousarray(power[:, :bins]), _emphasised_cosines(bins))
    hertz, bandwidths = _resonances(correlation.astype(np.float64), ceiling)
    return (
        np.array([fill_gaps(contour, ceiling) for contour in hertz]),
        np.array([fill_gaps(contour, ceiling / FORMANTS) for contour in bandwidths]),
    )


@cache
def _emphasised_cosines(bins: int) -> np.ndarray:
    """Weights from a power spectrum to lags 0 to 10 of the pre-emphasised autocorrelation."""
    angles = np.linspace(0, np.pi, bins)
    zero = np.exp(-np.pi * EDGE_HZ / ((bins - 1) * BIN_HZ))
    emphasis = np.abs(1 - zero * np.exp(-1j * angles)) ** 2
    emphasis[[0, -1]] /= 2  # the other bins also stand for their negative frequencies
    weights = emphasis * np.cos(np.outer(np.arange(ORDER + 1), angles))
    weights[0] *= 1 + WHITE_NOISE
    return weights.astype(np.float32)


@numba.njit(cache=True)
def _resonances(correlation: np.ndarray, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    hertz = np.full((FORMANTS, len(correlation)), np.nan, np.float32)
    bandwidths = hertz.copy()
    for i in range(len(correlation)):
        poles = upper_roots(levinson(correlation[i]))
        frequencies = np.arctan2(poles.imag, poles.real) * (ceiling / np.pi)
        frequencies[(frequencies < EDGE_HZ) | (frequencies > ceiling - EDGE_HZ)] = np.inf
        for k in range(len(poles)):
            lowest = np.argmin(frequencies)
            if frequencies[lowest] == np.inf:
                break
            hertz[k, i] = frequencies[lowest]
            bandwidths[k, i] = -np.log(_norm(poles[lowest])) * ceiling / np.pi
            frequencies[lowest] = np.inf
    return hertz, bandwidths


@numba.njit(cache=True)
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


@numba.njit(cache=True)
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


@numba.njit(cache=True, fastmath=True)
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


@numba.njit(cache=True)
def _norm(z: complex) -> float:
    return z.real**2 + z.imag**2
