"""A source-filter voice that utters nonsense syllables, for the demo."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import lfilter

from emohelp.audio import RATE

_VOWELS = np.array(
    [(730, 1090, 2440), (530, 1840, 2480), (300, 2200, 2950), (570, 840, 2410), (330, 900, 2240)]
)
_BANDWIDTHS = (90, 110, 170)
_CONSONANT = RATE // 40


def utter(
    syllables: Sequence[tuple[float, float]],
    seconds: float,
    *,
    pitch: float,
    swing: float,
    tilt: float,
    tract: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Speech-like samples at 16 kHz with a syllable in each (start, end) span.

    ``pitch`` is in Hz and ``swing``, its movement, in semitones. ``tilt`` is the pole that dulls
    the source, from 0 to 1, and ``tract`` scales the formants.
    """
    times = np.arange(round(seconds * RATE)) / RATE
    accents = rng.normal(0, swing, len(syllables))
    semitones = np.interp(times, np.mean(syllables, axis=1), accents) + 1 - 2 * times / seconds
    pulses = np.diff(np.floor(np.cumsum(pitch * 2 ** (semitones / 12) / RATE)), prepend=0)
    source = lfilter([1], [1, -tilt], pulses - pulses.mean() + rng.normal(0, 0.005, len(times)))

    samples = rng.normal(0, 1e-4, len(times))
    for start, end in syllables:
        first, last = round(start * RATE), round(end * RATE)
        vowel = _resonate(source[first + _CONSONANT : last], tract * rng.choice(_VOWELS))
        vowel *= rng.uniform(0.05, 0.1) / vowel.std()
        samples[first + _CONSONANT : last] += vowel * np.hanning(len(vowel)) ** 0.5
        hiss = np.diff(rng.normal(0, 0.006, _CONSONANT + 1))
        samples[first : first + _CONSONANT] += hiss * np.hanning(_CONSONANT)
    return 0.7 * samples / np.abs(samples).max()


def _resonate(source: np.ndarray, formants: np.ndarray) -> np.ndarray:
    for centre, width in zip(formants, _BANDWIDTHS, strict=True):
        radius = np.exp(-np.pi * width / RATE)
        poles = [1, -2 * radius * np.cos(2 * np.pi * centre / RATE), radius**2]
        source = lfilter([1], poles, source)
    return source
