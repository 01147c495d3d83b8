"""Find the speech in a recording, and take away what only the recorder put there."""

import numpy as np

from emohelp.audio import RATE
from emohelp.errors import InputError

FRAME = RATE // 100
LEVEL = 0.05
MIN_SECONDS = 0.2
SILENCE_DB = 35
STEADY_DB = 4.5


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
