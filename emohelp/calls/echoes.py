"""Recognise one recording heard twice: a prompt in two calls, or one side's echo on the other."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from emohelp.audio import RATE

HOP = RATE // 50
FRAMES = 32
# Bins of 31 Hz resolve the harmonics, in which two takes of one sentence differ.
_SIZE, _BINS = 512, slice(10, 42)
WIDTH = FRAMES * (_BINS.stop - _BINS.start)
SAME = 0.75  # one recording over two lines scores about 0.9, and two takes seldom reach 0.6
_ECHO_SAME = 0.6  # lower, since an echo is faint, and is sought in one place only
_ECHO_DELAY = 0.4  # seconds, at most
_ECHO_LOSS = 2.0  # in amplitude, at least


def part(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    """The samples between two times."""
    return samples[max(round(start * RATE), 0) : round(end * RATE)]


def spectra(samples: np.ndarray) -> np.ndarray:
    """A compressed spectrogram of 300 to 1300 Hz, of shape (frames, bins), at least a print long."""
    missing = max(_SIZE + (FRAMES - 1) * HOP - len(samples), 0)
    frames = sliding_window_view(np.pad(samples, (missing // 2, -(-missing // 2))), _SIZE)[::HOP]
    window = np.hanning(_SIZE).astype(np.float32)
    return np.sqrt(np.abs(np.fft.rfft(frames * window)[:, _BINS]))


def prints(spectrogram: np.ndarray) -> np.ndarray:
    """A unit vector for every 0.64 s, free of the level and of the line's colour."""
    detail = spectrogram - spectrogram.mean(axis=1, keepdims=True)
    windows = sliding_window_view(detail, FRAMES, axis=0)
    vectors = (windows - windows.mean(axis=2, keepdims=True)).reshape(len(windows), WIDTH)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)


def loudest_print(spectrogram: np.ndarray) -> np.ndarray:
    """The one print by which a stretch is looked for elsewhere."""
    first = sliding_window_view(spectrogram.sum(axis=1), FRAMES).sum(axis=1).argmax()
    return prints(spectrogram[first : first + FRAMES])[0]


def found(wanted: np.ndarray, spectrogram: np.ndarray) -> np.ndarray:
    """Which of some prints, of shape (prints, WIDTH), occur anywhere in a spectrogram."""
    return (prints(spectrogram) @ wanted.T).max(axis=0) > SAME


def is_echo(samples: np.ndarray, other: np.ndarray, start: float, end: float) -> bool:
    """Whether a stretch is only a fainter copy of what the other channel holds just then."""
    own, source = part(samples, start, end), part(other, start - _ECHO_DELAY, end + 0.2)
    if _ECHO_LOSS * np.ptp(own) > np.ptp(source):
        return False
    return bool((prints(spectra(source)) @ loudest_print(spectra(own))).max() > _ECHO_SAME)
