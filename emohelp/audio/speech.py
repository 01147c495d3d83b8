"""Find the speech in a recording, and take away what only the recorder put there."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from emohelp.audio import RATE, detector
from emohelp.audio.detector import FRAME

VERSION = 2
"""Rises whenever the stretches or their samples change, so that cached features are made anew."""
LEVEL = 0.05
MIN_SECONDS = 0.2
MAX_SECONDS = 10
SILENCE_DB = 35

# Lengths are in frames of 10 ms, and scores are the detector's log odds.
_PAUSE = 70
_EVIDENCE = 10
_PLAIN = 5.0
_SURE = 1.5
_LIKELY = 0.5
_MARGIN = 10
_REACH = 60
_STRONG_DB = 8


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
    padding = _padding(samples)
    sound = samples[padding : len(samples) - _padding(samples[::-1])]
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


def trim(samples: np.ndarray) -> tuple[np.ndarray, float]:
    """Take everything from the first speech to the last, levelled as `cut` does.

    Parameters
    ----------
    samples : numpy.ndarray
        Mono samples at 16 kHz, at any level.

    Returns
    -------
    speech : numpy.ndarray
        Empty if there is no speech.
    offset : float
        The time in seconds at which it starts.

    Examples
    --------
    >>> trim(np.zeros(16000))
    (array([], dtype=float32), 0.0)
    """
    found = stretches(samples)
    return (_levelled(samples, found), found[0][0]) if found else (np.zeros(0, np.float32), 0.0)


def _levelled(samples: np.ndarray, spans: list[tuple[float, float]]) -> np.ndarray:
    edges = np.round(np.multiply(spans, RATE)).astype(int)
    whole = samples[edges[0, 0] : edges[-1, 1]]
    speech = (whole - whole.mean()).astype(np.float32, copy=False)
    power = np.concatenate([_power(samples[start:end]) for start, end in edges])
    speech *= LEVEL / (np.sqrt(power.mean()) or 1)
    return speech


def _padding(samples: np.ndarray) -> int:
    """How many samples at the start are digital silence, which an offset may have moved from 0."""
    silence = samples[0] if np.ptp(samples[:FRAME]) == 0 else 0
    for start in range(0, len(samples), RATE):
        if len(sounding := np.flatnonzero(samples[start : start + RATE] != silence)):
            return start + int(sounding[0])
    return len(samples)


def _spans(samples: np.ndarray, scores: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first sample of each stretch, and the one after its last."""
    spoken = _spoken(scores)
    groups = np.split(spoken, np.flatnonzero(np.diff(spoken) > _PAUSE) + 1)
    evidence = [_evidence(scores[group, 0]) for group in groups]
    # Minutes of music give many chances to err, so a longer recording needs plainer speech.
    chances = max(1, len(samples) / RATE / MAX_SECONDS)
    if max(evidence) <= min(_SURE * (1 + np.log(chances)), _PLAIN):
        return
    groups = [group for group, odds in zip(groups, evidence, strict=True) if odds > _SURE]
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
    kept = [run for run in runs if len(run) > 2 and _evidence(scores[run, 0]) > _LIKELY]
    return np.concatenate([frames[:0], *kept])


def _evidence(odds: np.ndarray) -> float:
    """The mean score of the best 0.1 s."""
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
    left = max(0, min(inside[0] - _MARGIN, strong[0] - _REACH))
    right = min(len(power), max(inside[-1] + _MARGIN, strong[-1] + _REACH))
    loud = power[left:right] >= loudest * 10 ** (-SILENCE_DB / 10)
    # A sound that reaches in from outside and dies away before the speech is no part of it.
    quiet = np.flatnonzero(~loud)
    if len(quiet) and quiet[0] <= inside[0] - left:
        loud[: quiet[0]] = False
    if len(quiet) and quiet[-1] >= inside[-1] - left:
        loud[quiet[-1] :] = False
    lasting = left + np.flatnonzero(loud[:-2] & loud[1:-1] & loud[2:])  # a click is not speech
    start, end = (lasting[0], lasting[-1] + 3) if len(lasting) else (inside[0], inside[-1] + 1)
    return int(origin + start * FRAME), int(origin + end * FRAME)


def _power(samples: np.ndarray) -> np.ndarray:
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    return frames.var(axis=1, dtype=np.float64)
