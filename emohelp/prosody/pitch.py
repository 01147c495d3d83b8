"""Pitch and harmonicity by autocorrelation, after Boersma (1993), guarded against octave errors."""

from functools import cache

import numba
import numpy as np
import scipy.fft

from emohelp.prosody.contours import fill_gaps, smooth
from emohelp.prosody.frames import frame, hann
from emohelp.prosody.spectrum import power_spectrum

LOWEST_HZ = 75
HIGHEST_HZ = 600
REFERENCE_HZ = 100
WINDOW_SECONDS = 3 / LOWEST_HZ
LAG_RATE = 16_000
CANDIDATES = 6

VOICING_THRESHOLD = 0.45
SILENCE_THRESHOLD = 0.03
OCTAVE_COST = 0.01
OCTAVE_JUMP_COST = 0.35
VOICING_CHANGE_COST = 0.14

GUARDED_JUMP_COST = 0.5
COMB_HZ = 4000
CLEAR_COMB = 0.3
REGISTER_OCTAVES = 0.6
REGISTER_COST = 0.5  # for each octave further from the turn's median

_PADDED_SECONDS = 0.056  # the window and the longest period, so that no lag wraps round
_LAGS = LAG_RATE // LOWEST_HZ + 2


def track(samples: np.ndarray, rate: int, *, guarded: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The fundamental and the periodicity of each 10 ms frame.

    Each peak of the autocorrelation between 75 and 600 Hz is a candidate, and so is "unvoiced".
    The track is the path through them with the most strength and the fewest jumps.

    One strong harmonic or a ringing formant also makes a peak, above all when a telephone has
    removed the fundamental. Two things guard against that. A frame's candidates are also ranked
    by how well their comb of harmonics fits a flattened spectrum. And a second search charges for
    straying far from the median of the first, unless it is upwards and the comb is clear.

    Parameters
    ----------
    samples : numpy.ndarray
        One speaker's turn, mono, float32.
    rate : int
        8000 or 16000 Hz.
    guarded : bool
        False gives Boersma's plain method with Praat's default costs, to compare with.

    Returns
    -------
    hertz : numpy.ndarray
        The fundamental; NaN where unvoiced.
    periodicity : numpy.ndarray
        The height of each frame's highest peak, from 0 to 1, whether or not it is voiced.

    Examples
    --------
    >>> buzz = (np.arange(8000) % 80 / 80 - 0.5).astype(np.float32)
    >>> round(float(np.nanmedian(track(buzz, 16_000)[0])))
    200
    """
    frames = frame(samples, rate, seconds=WINDOW_SECONDS)
    power = power_spectrum(frames, round(_PADDED_SECONDS * rate))
    power[:, :2] = 0  # an offset would correlate at every lag
    # Lags are 1/16000 s apart at both rates: at 8 kHz the longer inverse transform interpolates.
    products = scipy.fft.irfft(power, round(_PADDED_SECONDS * LAG_RATE))
    hertz, strength, periodicity = _candidates(products, _window_autocorrelation())
    # The peak within the central period only: a loud neighbour must not make a pause voiced.
    peak = frame(np.abs(samples), rate, seconds=WINDOW_SECONDS / 2).max(axis=1)
    level = peak / max(peak.max(), 1e-12) * (1 + VOICING_THRESHOLD) / SILENCE_THRESHOLD
    strength[:, 0] = VOICING_THRESHOLD + np.maximum(0, 2 - level)
    octaves = np.log2(hertz)
    if guarded:
        comb = _rank_by_comb(hertz, strength, power, _combs())
        first = _best_path(octaves, strength, GUARDED_JUMP_COST)
        _charge_for_straying(octaves, strength, comb, first)
    path = _best_path(octaves, strength, GUARDED_JUMP_COST if guarded else OCTAVE_JUMP_COST)
    return hertz[np.arange(len(hertz)), path], periodicity


def semitones(hertz: np.ndarray) -> np.ndarray:
    """A gapless contour in semitones above 100 Hz: interpolated, then smoothed over 50 ms.

    A turn with no voiced frame lies in the middle of the range searched.
    """
    middle = 6 * np.log2(LOWEST_HZ * HIGHEST_HZ / REFERENCE_HZ**2)
    return smooth(fill_gaps(12 * np.log2(hertz / REFERENCE_HZ), middle), 2)


def harmonics_to_noise(periodicity: np.ndarray) -> np.ndarray:
    """``10 log10(r / (1 - r))`` in dB, for periodicity r, limited to between -10 and 30 dB."""
    r = np.clip(periodicity, 1 / 11, 1000 / 1001)
    return 10 * np.log10(r / (1 - r))


@cache
def _window_autocorrelation() -> np.ndarray:
    window = hann(round(WINDOW_SECONDS * LAG_RATE))
    products = np.correlate(window, window, "full")[len(window) - 1 :]
    return products[:_LAGS] / products[0]


@cache
def _combs() -> np.ndarray:
    """For each lag, a ripple over the spectrum that peaks at its harmonics and fades by 4 kHz."""
    hertz = np.arange(round(COMB_HZ * _PADDED_SECONDS)) / _PADDED_SECONDS
    ripples = np.cos(2 * np.pi * np.outer(np.arange(_LAGS) / LAG_RATE, hertz))
    fading = (1 - hertz / COMB_HZ) * (hertz > 50)
    return (ripples * fading / _window_autocorrelation()[:, None]).astype(np.float32)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _candidates(
    products: np.ndarray, window: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The frequency and strength of each frame's best peaks. Column 0 is left for "unvoiced"."""
    hertz = np.full((len(products), 1 + CANDIDATES), np.nan, np.float32)
    strength = np.full(hertz.shape, -np.inf, np.float32)
    highest = np.zeros(len(products), np.float32)
    r = np.empty(len(window), np.float32)
    for i in range(len(products)):
        energy = products[i, 0] + np.float32(1e-20)
        for lag in range(len(r)):
            r[lag] = products[i, lag] / (energy * window[lag])
        for lag in range(LAG_RATE // HIGHEST_HZ + 1, len(r) - 1):
            if not ((r[lag] > 0) & (r[lag - 1] < r[lag]) & (r[lag] >= r[lag + 1])):
                continue
            # The top of the parabola through three lags.
            slope = (r[lag + 1] - r[lag - 1]) / 2
            shift = slope / ((r[lag] - r[lag - 1]) + (r[lag] - r[lag + 1]))
            height = r[lag] + slope * shift / 2
            height = min(height, 1 / height)  # dividing by the window can overshoot 1
            highest[i] = max(highest[i], height)
            if height < VOICING_THRESHOLD / 2:
                continue
            frequency = LAG_RATE / (lag + shift)
            score = height - OCTAVE_COST * np.log2(HIGHEST_HZ / frequency)
            weakest = 1
            for slot in range(2, 1 + CANDIDATES):
                if strength[i, slot] < strength[i, weakest]:
                    weakest = slot
            if score > strength[i, weakest]:
                hertz[i, weakest], strength[i, weakest] = frequency, score
    return hertz, strength, highest


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _rank_by_comb(
    hertz: np.ndarray, strength: np.ndarray, power: np.ndarray, combs: np.ndarray
) -> np.ndarray:
    """Add to each strength its comb's fit to the fourth root of the power, and return the fits.

    A frame's greatest strength stays as it was, so that this chooses a pitch, not the voicing.
    """
    fits = np.zeros(hertz.shape, np.float32)
    flat = np.empty(combs.shape[1], np.float32)
    for i in range(len(hertz)):
        if np.isnan(hertz[i, 1]):
            continue
        total = np.float32(1e-20)
        for k in range(len(flat)):
            flat[k] = np.sqrt(np.sqrt(power[i, k]))
            total += flat[k] * combs[0, k]
        before = after = -np.inf
        for slot in range(1, 1 + CANDIDATES):
            if np.isnan(hertz[i, slot]):
                break
            lag, fit = round(LAG_RATE / hertz[i, slot]), np.float32(0)
            for k in range(len(flat)):
                fit += flat[k] * combs[lag, k]
            fits[i, slot] = fit / total
            before = max(before, strength[i, slot])
            after = max(after, strength[i, slot] + fits[i, slot])
        for slot in range(1, 1 + CANDIDATES):
            strength[i, slot] += fits[i, slot] + before - after
    return fits


@numba.njit(cache=True, nogil=True)
def _charge_for_straying(
    octaves: np.ndarray, strength: np.ndarray, comb: np.ndarray, path: np.ndarray
) -> None:
    """Weaken the candidates that lie far from the median pitch of a path."""
    voiced = [octaves[i, slot] for i, slot in enumerate(path) if slot]
    if not voiced:
        return
    median = np.median(np.array(voiced))
    for i in range(len(path)):
        for slot in range(1, 1 + CANDIDATES):
            excess = abs(octaves[i, slot] - median) - REGISTER_OCTAVES
            if excess > 0:
                # A clear comb vouches for a leap upwards only: half the true pitch has one too.
                clarity = comb[i, slot] / CLEAR_COMB if octaves[i, slot] > median else 0.0
                strength[i, slot] -= REGISTER_COST * excess * min(1, max(0, 2 - 2 * clarity))


@numba.njit(cache=True, nogil=True)
def _best_path(octaves: np.ndarray, strength: np.ndarray, jump_cost: float) -> np.ndarray:
    """Viterbi search: the candidate of each frame that maximises strength less transition costs."""
    frames, count = strength.shape
    total = strength.astype(np.float64)
    previous = np.zeros((frames, count), np.int64)
    for i in range(1, frames):
        for now in range(count):
            if total[i, now] == -np.inf:
                break
            best = -np.inf
            for before in range(count):
                if now and before:
                    cost = jump_cost * abs(octaves[i, now] - octaves[i - 1, before])
                else:
                    cost = VOICING_CHANGE_COST if now or before else 0.0
                if total[i - 1, before] - cost > best:  # false for an empty slot, which is NaN
                    best, previous[i, now] = total[i - 1, before] - cost, before
            total[i, now] += best
    path = np.empty(frames, np.int64)
    path[-1] = np.argmax(total[-1])
    for i in range(frames - 1, 0, -1):
        path[i - 1] = previous[i, path[i]]
    return path
