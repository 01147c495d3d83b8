"""Pitch and harmonicity by autocorrelation, after Boersma (1993), with Praat's default costs."""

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

_PADDED_SECONDS = 0.056  # the window and the longest period, so that no lag wraps round
_LAGS = LAG_RATE // LOWEST_HZ + 2


def track(samples: np.ndarray, rate: int) -> tuple[np.ndarray, np.ndarray]:
    """The fundamental in Hz (NaN where unvoiced) and the periodicity, from 0 to 1, of each frame.

    Each peak of the autocorrelation between 75 and 600 Hz is a candidate, and so is "unvoiced".
    The track is the path through them with the most strength and the fewest jumps. Periodicity
    is the height of a frame's highest peak, whether or not the frame is voiced.
    """
    frames = frame(samples, rate, seconds=WINDOW_SECONDS)
    hertz, strength, periodicity = _candidates(autocorrelation(frames, rate))
    # The peak within the central period only: a loud neighbour must not make a pause voiced.
    peak = frame(np.abs(samples), rate, seconds=WINDOW_SECONDS / 2).max(axis=1)
    level = peak / max(peak.max(), 1e-12) * (1 + VOICING_THRESHOLD) / SILENCE_THRESHOLD
    strength[:, 0] = VOICING_THRESHOLD + np.maximum(0, 2 - level)
    return hertz[np.arange(len(hertz)), _best_path(np.log2(hertz), strength)], periodicity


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


def autocorrelation(frames: np.ndarray, rate: int) -> np.ndarray:
    """Each frame's normalised autocorrelation divided by the window's: shape (frames, lags).

    Lags are 1/16000 s apart at both rates: at 8 kHz the longer inverse transform interpolates.
    """
    power = power_spectrum(frames, round(_PADDED_SECONDS * rate))
    power[:, :2] = 0  # an offset would correlate at every lag
    products = scipy.fft.irfft(power, round(_PADDED_SECONDS * LAG_RATE))[:, :_LAGS]
    return products / (products[:, :1] + 1e-20) / _window_autocorrelation()


@cache
def _window_autocorrelation() -> np.ndarray:
    window = hann(round(WINDOW_SECONDS * LAG_RATE))
    products = np.correlate(window, window, "full")[len(window) - 1 :]
    return products[:_LAGS] / products[0]


@numba.njit(cache=True, nogil=True)
def _candidates(correlation: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The frequency and strength of each frame's best peaks. Column 0 is left for "unvoiced"."""
    hertz = np.full((len(correlation), 1 + CANDIDATES), np.nan, np.float32)
    strength = np.full(hertz.shape, -np.inf, np.float32)
    highest = np.zeros(len(correlation), np.float32)
    for i, r in enumerate(correlation):
        for lag in range(LAG_RATE // HIGHEST_HZ + 1, len(r) - 1):
            if not (r[lag] > 0 and r[lag - 1] < r[lag] >= r[lag + 1]):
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
            weakest = 1 + np.argmin(strength[i, 1:])
            if score > strength[i, weakest]:
                hertz[i, weakest], strength[i, weakest] = frequency, score
    return hertz, strength, highest


@numba.njit(cache=True, nogil=True)
def _best_path(octaves: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Viterbi search: the candidate of each frame that maximises strength less transition costs."""
    frames, count = strength.shape
    total = strength.astype(np.float64)
    previous = np.zeros((frames, count), np.int64)
    for i in range(1, frames):
        for now in range(count):
            best = -np.inf
            for before in range(count):
                if now and before:
                    cost = OCTAVE_JUMP_COST * abs(octaves[i, now] - octaves[i - 1, before])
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
