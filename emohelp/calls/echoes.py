"""Recognise one recording heard twice: a prompt in two calls, or one side's echo on the other.

Sounds are compared by their prints: unit vectors that describe 0.64 s each.
"""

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
_ECHO_DELAY = 25  # frames, at most
_ECHO_GAIN = 0.5  # in amplitude, at most
_CHUNK = 2000


def spectra(samples: np.ndarray) -> np.ndarray:
    """A compressed spectrogram of 300 to 1300 Hz, of shape (frames, bins), at least a print long."""
    missing = max(_SIZE + (FRAMES - 1) * HOP - len(samples), 0)
    frames = sliding_window_view(np.pad(samples, (0, missing)), _SIZE)[::HOP]
    window = np.hanning(_SIZE).astype(np.float32)
    chunks = np.array_split(frames, len(frames) // _CHUNK + 1)
    return np.sqrt(np.vstack([np.abs(np.fft.rfft(chunk * window)[:, _BINS]) for chunk in chunks]))


def prints(spectrogram: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """The prints that start at some frames. They are free of the level and of steady sounds."""
    windows = sliding_window_view(_detail(spectrogram), FRAMES, axis=0)[firsts]
    vectors = (windows - windows.mean(axis=2, keepdims=True)).reshape(len(firsts), WIDTH)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)


def tiles(spectrogram: np.ndarray) -> np.ndarray:
    """The fewest prints that cover a spectrogram."""
    count = -(-len(spectrogram) // FRAMES)
    return prints(spectrogram, np.linspace(0, len(spectrogram) - FRAMES, count).astype(int))


def matches(wanted: np.ndarray, spectrogram: np.ndarray) -> np.ndarray:
    """Whether each of some prints starts at each frame: booleans of shape (frames, prints)."""
    firsts = np.arange(len(spectrogram) - FRAMES + 1)
    chunks = np.array_split(firsts, len(firsts) // _CHUNK + 1)
    return np.vstack([prints(spectrogram, chunk) @ wanted.T > SAME for chunk in chunks])


def without_prompts(samples: np.ndarray, prompts: np.ndarray) -> np.ndarray:
    """A copy that is silent wherever one of these prints occurs."""
    if not len(prompts):
        return samples
    return _silenced(samples, np.flatnonzero(matches(prompts, spectra(samples)).any(axis=1)))


def without_echo(samples: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A copy that is silent wherever it holds only a fainter copy of the other channel."""
    own, source = spectra(samples), spectra(other)
    changes, causes = np.diff(_detail(own), axis=0), np.diff(_detail(source), axis=0)
    fits = [np.vdot(changes[n:], causes[: len(causes) - n]) for n in range(_ECHO_DELAY)]
    source = np.pad(source, ((int(np.argmax(fits)), 0), (0, 0)))[: len(own)]

    gains = _levels(own) / (_levels(source) + 1e-9)
    faint = np.flatnonzero(gains < _ECHO_GAIN)[::8]
    echoed = faint[(prints(own, faint) * prints(source, faint)).sum(axis=1) > _ECHO_SAME]
    if len(echoed) < 3:
        return samples
    # The clear echoes give the line's gain, and that finds those which noise has blurred.
    return _silenced(samples, np.flatnonzero(gains < 1.5 * np.median(gains[echoed])))


def _detail(spectrogram: np.ndarray) -> np.ndarray:
    return spectrogram - spectrogram.mean(axis=1, keepdims=True)


def _levels(spectrogram: np.ndarray) -> np.ndarray:
    return np.sqrt(sliding_window_view((spectrogram**4).sum(axis=1), FRAMES).sum(axis=1))


def _silenced(samples: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    samples = samples.copy()
    for first in firsts * HOP:
        samples[first : first + FRAMES * HOP] = 0
    return samples
