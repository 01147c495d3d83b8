"""How pressed, breathy or rough the voice is, every 10 ms."""

from functools import cache

import numpy as np
import scipy.fft

from emohelp.audio import RATE
from emohelp.prosody import pitch
from emohelp.prosody.frames import floored, frame
from emohelp.prosody.spectrum import power_spectrum

_SIZE = 1024
_HERTZ = np.fft.rfftfreq(_SIZE, 1 / RATE)
_BANDS = ((0, 500), (250, 650), (1000, 4000), (4000, 8000), (50, 1000), (1000, 5000), (2000, 4000))
_SLOPES = ((0, 500), (500, 1500), (1500, 4000))


def quality_contours(
    samples: np.ndarray, described: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Contours of speech at 16 kHz, given its :func:`~emohelp.prosody.descriptors.describe`.

    Levels are natural logarithms of power. ``h1``, ``h2`` and ``h4`` are harmonics.
    """
    power = floored(power_spectrum(frame(samples, RATE, seconds=0.04), _SIZE))
    levels = np.log(power)
    summed = power.sum(axis=1)
    total = np.log(summed)
    low, first, middle, high, under, over, third = np.log(power @ _band_matrix()).T
    h1, h2, h4 = _harmonics(levels, pitch.REFERENCE_HZ * 2 ** (described["pitch"] / 12))
    cepstrum = scipy.fft.irfft(levels)[
        :, RATE // pitch.HIGHEST_HZ + 1 : RATE // pitch.LOWEST_HZ + 1
    ]
    slopes = (levels @ _slope_matrix()).T
    return {
        "cepstral_peak": cepstrum.max(axis=1) - cepstrum.mean(axis=1),
        "h1_h2": h1 - h2,
        "h2_h4": h2 - h4,
        "h1_share": h1 - total,
        "h1_to_2_4khz": h1 - third,
        "alpha_ratio": under - over,
        "share_0_500hz": low - total,
        "share_250_650hz": first - total,
        "share_1_4khz": middle - total,
        "share_4_8khz": high - total,
        "entropy": total - np.einsum("ij,ij->i", power, levels) / summed,
        "flatness": levels.mean(axis=1) - total,
        **{f"slope_{a}_{b}hz": slope for (a, b), slope in zip(_SLOPES, slopes, strict=True)},
        "pitch_step": np.log(_steps(described["pitch"]) + 0.02),
        "level_step": np.log(_steps(described["intensity"]) + 0.1),
    }


def _harmonics(levels: np.ndarray, f0: np.ndarray) -> np.ndarray:
    """The highest of the three bins around harmonics 1, 2 and 4."""
    bins = np.round(np.outer([1, 2, 4], f0) / _HERTZ[1]).astype(int)
    return levels[np.arange(len(f0)), bins + np.arange(-1, 2)[:, None, None]].max(axis=0)


def _steps(contour: np.ndarray) -> np.ndarray:
    return np.abs(np.diff(contour, prepend=contour[:1]))


@cache
def _band_matrix() -> np.ndarray:
    return np.array([(a <= _HERTZ) & (b > _HERTZ) for a, b in _BANDS], np.float32).T


@cache
def _slope_matrix() -> np.ndarray:
    """Least-squares slopes, per kHz."""
    inside = [_HERTZ[(a <= _HERTZ) & (b > _HERTZ)] for a, b in _SLOPES]
    offsets = np.array([np.isin(_HERTZ, part) * (_HERTZ - part.mean()) for part in inside]) / 1000
    return (offsets / (offsets**2).sum(axis=1, keepdims=True)).T.astype(np.float32)
