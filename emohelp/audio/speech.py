"""Find the speech in a recording, and take away what only the recorder put there."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from emohelp.audio import RATE, detector
from emohelp.audio.detector import FRAME
from emohelp.errors import InputError

VERSION = 0
"""Rises whenever the stretches or their samples change, so that cached features are made anew."""
LEVEL = 0.05
MIN_SECONDS = 0.2
MAX_SECONDS = 10
SILENCE_DB = 35
STEADY_DB = 4.5

# Lengths are in frames of 10 ms, and scores are the detector's log odds.
_PAUSE = 70
_EVIDENCE = 15
_SURE = 1.5
_LIKELY = 0.5
_MARGIN = 10
_REACH = 40
_STRONG_DB = 15


def stretches(samples: np.ndarray) -> list[tuple[float, float]]:
    """Find each stretch of speech between pauses of about 0.7 s or more.

    A stretch lasts 0.2 to 10 s: a short word is widened, and long speech is cut at its best pause.

    Parameters
    ----------
    samples : numpy.ndarray
        Mono samples at 16 kHz, at any level.

    Returns
    -------
    list of (float, float)
        Starts and ends in seconds, in order and without overlap. Empty if there is no speech.

    Examples
    --------
    >>> beep = np.sin(np.arange(16000) * 0.4)
    >>> stretches(beep)
    []
    """
    if len(samples) < MIN_SECONDS * RATE:
        return []
    # Padding is set aside first, so that it cannot shift the frames against the speech.
    padding = _leading_zeros(samples)
    sound = samples[padding : len(samples) - _leading_zeros(samples[::-1])]
    scores = detector.scores(sound)
    shortest, found = round(MIN_SECONDS * RATE), []
    for start, end in _spans(sound, scores):
        missing = max(0, shortest - (end - start))
        start = min(max(0, padding + start - missing // 2), len(samples) - shortest)
        found.append((start / RATE, max(start + shortest, padding + end) / RATE))
    return found


def cut(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    """Take one stretch, without its DC offset and at an RMS of ``LEVEL``.

    Parameters
    ----------
    samples : numpy.ndarray
        Mono samples at 16 kHz.
    start, end : float
        Seconds, as `stretches` gives them.

    Returns
    -------
    numpy.ndarray
        A copy in single precision, whose level owes nothing to the rest of the recording.

    Examples
    --------
    >>> piece = cut(3 + np.sin(np.arange(16000) * 0.4), 0.25, 0.75)
    >>> len(piece), round(float(piece.std()), 3)
    (8000, 0.05)
    """
    return _levelled(samples, [(start, end)])


def _levelled(samples: np.ndarray, spans: list[tuple[float, float]]) -> np.ndarray:
    edges = np.round(np.multiply(spans, RATE)).astype(int)
    whole = samples[edges[0, 0] : edges[-1, 1]]
    speech = (whole - whole.mean()).astype(np.float32, copy=False)
    power = np.concatenate([_power(samples[start:end]) for start, end in edges])
    speech *= LEVEL / (np.sqrt(power.mean()) or 1)
    return speech


def _leading_zeros(samples: np.ndarray) -> int:
    for start in range(0, len(samples), RATE):
        if len(sounding := np.flatnonzero(samples[start : start + RATE])):
            return start + int(sounding[0])
    return len(samples)


def _spans(samples: np.ndarray, scores: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first sample of each stretch, and the one after its last."""
    spoken = _spoken(scores)
    groups = np.split(spoken, np.flatnonzero(np.diff(spoken) > _PAUSE) + 1)
    groups = [group for group in groups if _evidence(scores[group, 0]) > _SURE]
    between = [(before[-1] + after[0]) // 2 for before, after in pairwise(groups)]
    limits = pairwise([0, *between, len(scores)])
    pending = list(zip(groups, limits, strict=False))[::-1]
    while pending:
        group, (low, high) = pending.pop()
        if group[-1] - group[0] < MAX_SECONDS * 100:
            start, end = _edges(samples, scores, group, low, high)
            if end - start <= MAX_SECONDS * RATE:
                yield start, end
                continue
        pause = _best_pause(samples, scores, group)
        pending += [(group[group >= pause], (pause, high)), (group[group < pause], (low, pause))]


def _spoken(scores: np.ndarray) -> np.ndarray:
    """The frames of every run of speech that is more than a flicker."""
    frames = np.flatnonzero((scores[:, 0] > 0) & (scores[:, 1] < 0))
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
    return np.concatenate([frames[:0], *(r for r in runs if _evidence(scores[r, 0]) > _LIKELY)])


def _evidence(odds: np.ndarray) -> float:
    """The mean score of the best 0.15 s."""
    return float(np.sort(odds)[-_EVIDENCE:].sum() / _EVIDENCE)


def _best_pause(samples: np.ndarray, scores: np.ndarray, group: np.ndarray) -> int:
    """The quietest and least speech-like frame, at least 2 s from either end of the group."""
    first = group[0] + 200
    last = min(group[-1] - 200, group[0] + MAX_SECONDS * 100 - 2 * _REACH)
    power = _power(samples[first * FRAME : last * FRAME])
    cost = scores[first:last, 0] + np.log(power + 1e-4 * power.mean())
    return int(first + 10 + np.argmin(np.convolve(cost, np.hanning(21), "valid")))


def _edges(
    samples: np.ndarray, scores: np.ndarray, group: np.ndarray, low: int, high: int
) -> tuple[int, int]:
    """Set a stretch's ends by level, which is steadier than the detector, between two limits."""
    first, last = group[0], group[-1] + 1
    low, high = max(low, first - _REACH), min(high, last + _REACH)
    intruding = low + np.flatnonzero(scores[low:high, 1] > 0)
    low = min(first, (intruding[intruding < first] + 1).max(initial=low))
    high = max(last, intruding[intruding >= last].min(initial=high))

    # Frames are laid out from the peak, so that what came before cannot shift them.
    peak = first * FRAME + int(np.argmax(samples[first * FRAME : last * FRAME]))
    origin = low * FRAME + peak % FRAME
    power = _power(samples[origin : high * FRAME])
    inside = group[group < low + len(power)] - low
    loudest = power[inside].max()
    strong = inside[power[inside] >= loudest * 10 ** (-_STRONG_DB / 10)]
    loud = power >= loudest * 10 ** (-SILENCE_DB / 10)
    loud[: max(0, min(inside[0] - _MARGIN, strong[0] - _REACH))] = False
    loud[max(inside[-1] + _MARGIN, strong[-1] + _REACH) :] = False
    lasting = np.flatnonzero(loud[:-2] & loud[1:-1] & loud[2:])  # a click is not speech
    start, end = (lasting[0], lasting[-1] + 3) if len(lasting) else (inside[0], inside[-1] + 1)
    return int(origin + start * FRAME), int(origin + end * FRAME)


def _power(samples: np.ndarray) -> np.ndarray:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return frames.var(axis=1, dtype=np.float64)


def trim(samples: np.ndarray) -> tuple[np.ndarray, float]:
    """Remove the DC offset and the silence at both ends, and scale to an RMS of 0.05.

    Silence is whatever lies 35 dB under the loudest 10 ms. Returns the speech and the time in
    seconds at which it starts. Level, offset and padding do not change the speech returned.
    """
    if len(samples) == 0:
        return samples, 0.0
    # Frames are laid out from the peak, so that padding cannot shift them against the speech.
    lead = -int(np.argmax(samples)) % FRAME
    framed = np.zeros(-(-(lead + len(samples)) // FRAME) * FRAME, np.float32)
    np.subtract(samples, samples.mean(dtype=np.float64), out=framed[lead : lead + len(samples)])
    power = _frame_power(framed)
    loud = power > power.max() * 10 ** (-SILENCE_DB / 10)
    lasting = np.flatnonzero(loud[:-2] & loud[1:-1] & loud[2:])  # a click is not speech
    if len(lasting) == 0:
        return framed[:0], 0.0
    first, last = int(lasting[0]), int(lasting[-1]) + 3
    speech = framed[first * FRAME : last * FRAME]
    speech -= speech.mean(dtype=np.float64)
    speech *= LEVEL / np.sqrt(power[first:last].mean(dtype=np.float64))
    return speech, (first * FRAME - lead) / RATE


def require_speech(samples: np.ndarray) -> None:
    """Refuse a recording that is too short, silent, or as steady as a hum or a hiss."""
    too_short = f"too short: at least {MIN_SECONDS} s of speech is needed"
    if len(samples) < MIN_SECONDS * RATE:
        raise InputError(too_short)
    speech, _ = trim(samples)
    if len(speech) == 0:
        raise InputError("no speech: the recording is silent")
    if len(speech) < MIN_SECONDS * RATE:
        raise InputError(too_short)
    if not has_speech(speech):
        raise InputError("no speech: the sound is steady, like noise or a tone")


def has_speech(samples: np.ndarray) -> bool:
    """Whether the level at 300-3400 Hz rises and falls, as syllables make it do."""
    size = 1024
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    if len(frames) < 3:
        return False
    window = np.hanning(size).astype(np.float32)
    band = slice(300 * size // RATE, 3400 * size // RATE)
    levels = []
    for first in range(0, len(frames), 1024):
        power = np.abs(np.fft.rfft(frames[first : first + 1024] * window)) ** 2
        # The floor keeps the leakage of a tone outside the band from passing for modulation.
        levels.append(power[:, band].sum(axis=1) + 1e-4 * power.sum(axis=1) + 1e-20)
    quiet, loud = np.percentile(np.concatenate(levels), [10, 99])
    return bool(10 * np.log10(loud / quiet) > STEADY_DB)


def segments(
    samples: np.ndarray, *, pause: float = 0.4, longest: float = 8.0
) -> list[tuple[float, float]]:
    """Start and end, in seconds, of each stretch of speech between pauses.

    A stretch that exceeds ``longest`` seconds is cut at its quietest moment.
    """
    power = _frame_power(samples[: len(samples) // FRAME * FRAME])
    if len(power) == 0 or power.max() == 0:
        return []
    noise = np.percentile(power[power > 0], 10)
    threshold = max(4 * noise, np.percentile(power, 99) * 10 ** (-SILENCE_DB / 10))
    loud = np.flatnonzero(power > threshold)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > pause * 100) + 1)
    pending = [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
    smooth = np.convolve(power, np.ones(10), mode="same")
    found = []
    while pending:
        first, last = pending.pop()
        if last - first > longest * 100:
            margin = (last - first) // 4
            cut = first + margin + int(np.argmin(smooth[first + margin : last - margin]))
            pending += [(first, cut), (cut, last)]
            continue
        speech, _ = trim(samples[first * FRAME : last * FRAME])
        if len(speech) >= MIN_SECONDS * RATE and has_speech(speech):
            found.append((first / 100, last / 100))
    return sorted(found)


def pieces(speech: np.ndarray, *, longest: float = 30.0) -> list[np.ndarray]:
    """Equal parts of at most ``longest`` seconds, without those that hold no speech."""
    parts = np.array_split(speech, max(1, int(np.ceil(len(speech) / (longest * RATE)))))
    return parts if len(parts) == 1 else [part for part in parts if has_speech(part)] or parts


def _frame_power(samples: np.ndarray) -> np.ndarray:
    frames = samples.reshape(-1, FRAME)
    blocks = np.array_split(frames, len(frames) // 10_000 + 1)  # var() copies its input
    return np.concatenate([block.var(axis=1, dtype=np.float64) for block in blocks])
