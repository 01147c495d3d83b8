"""Sounds that are not speech, written apart from those that the detector was trained on."""

import numpy as np

from emohelp.audio import RATE


def sines(seconds, *pitches):
    times = np.arange(round(seconds * RATE)) / RATE
    return sum(np.sin(2 * np.pi * pitch * times) for pitch in pitches).astype(np.float32)


def beep(rng):
    return 2 * sines(0.5, rng.choice([440, 850, 1000, 1400]))


def keypad(rng):
    rows, columns = rng.choice([697, 770, 852, 941], 10), rng.choice([1209, 1336, 1477], 10)
    keys = [sines(rng.uniform(0.06, 0.25), *pair) for pair in zip(rows, columns, strict=True)]
    return np.concatenate([np.pad(key, (0, rng.integers(800, 5000))) for key in keys])


def ringing(rng):
    """The ringing tones of North America, Europe and Britain, on a hissing line."""
    pitches, on, off = [((440, 480), 2, 4), ((425,), 1, 4), ((400, 450), 0.4, 0.2)][rng.integers(3)]
    rings = np.tile(np.pad(sines(on, *pitches), (0, round(off * RATE))), 2)
    return in_noise(rng, rings, rng.uniform(15, 60))


def room_noise(rng, seconds=3):
    spectrum = np.fft.rfft(rng.normal(size=round(seconds * RATE)))
    pink = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + 20 * seconds))
    return (0.3 * pink / pink.std()).astype(np.float32)


def slam(rng):
    burst = room_noise(rng, 0.4)
    return 15 * burst * np.exp(-np.arange(len(burst), dtype=np.float32) / 1000)


def tune(rng):
    """Plucked notes of a major scale."""
    pitches = 262 * 2 ** (rng.choice([0, 2, 4, 5, 7, 9, 11], 12) / 12)
    decay = np.exp(-np.arange(RATE // 4, dtype=np.float32) / 2000)
    return np.concatenate([sines(0.25, pitch, 2 * pitch, 3 * pitch) * decay for pitch in pitches])


def in_noise(rng, samples, decibels):
    noise = rng.normal(0, samples.std() * 10 ** (-decibels / 20), len(samples))
    return (samples + noise).astype(np.float32)
