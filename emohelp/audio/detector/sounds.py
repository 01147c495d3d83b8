"""Synthetic sounds that are not speech, and the rooms and microphones that training passes through."""

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

from emohelp.audio import RATE

LENGTH = 4 * RATE
_TIMES = np.arange(LENGTH, dtype=np.float32) / RATE


def spread(rng: Generator, low: float, high: float) -> float:
    """A number drawn evenly on a logarithmic scale."""
    return float(low * (high / low) ** rng.random())


def wander(rng: Generator, count: int, knots: float) -> np.ndarray:
    """A random line of ``count`` values through standard normal knots."""
    heights = rng.normal(size=int(knots) + 2)
    return np.interp(np.linspace(0, len(heights) - 1, count), np.arange(len(heights)), heights)


def colour(rng: Generator, size: int, decibels: float) -> np.ndarray:
    """The gains of a random equaliser, for a transform of ``size`` samples."""
    octaves = np.log2(1 + fft.rfftfreq(size, 1 / RATE) / 100)
    curve = np.interp(octaves, np.linspace(0, 6.4, 200), wander(rng, 200, spread(rng, 2, 30)))
    return 10 ** (decibels * (curve + rng.normal(0, 0.4) * octaves) / 20)


def room(rng: Generator, size: int) -> np.ndarray:
    """The frequency response of a microphone, half of the time in a room."""
    response = np.zeros(RATE)
    if rng.random() < 0.5:
        tail = rng.normal(size=RATE) * 1000 ** (-_TIMES[:RATE] / spread(rng, 0.1, 0.9))
        response = tail / np.linalg.norm(tail) * spread(rng, 0.1, 1.3)
    response[0] = 1
    return (fft.rfft(response, size) * colour(rng, size, rng.uniform(0, 6))).astype(np.complex64)


def noise(rng: Generator) -> np.ndarray:
    """Coloured noise: steady, swelling or fluttering."""
    hertz = fft.rfftfreq(LENGTH, 1 / RATE)
    gains = colour(rng, LENGTH, rng.uniform(0, 9)) / (hertz + 50) ** rng.uniform(0, 1)
    steady = fft.irfft(fft.rfft(rng.normal(size=LENGTH)) * gains)
    return steady * np.exp(rng.choice([0, 0, 0.3, 1]) * wander(rng, LENGTH, spread(rng, 1, 80)))


def _harmonics(rng: Generator, hertz: np.ndarray, weights: np.ndarray) -> np.ndarray:
    orders = np.arange(1, len(weights) + 1)
    cycle = np.linspace(0, 2 * np.pi, 4096, endpoint=False)[:, None]
    audible = weights * (orders * hertz.max() < RATE / 2)
    table = np.sin(cycle * orders + rng.uniform(0, 7, len(orders))) @ audible
    return table[(np.cumsum(hertz) * 4096 / RATE).astype(int) % 4096]


def _timbre(rng: Generator) -> np.ndarray:
    count = int(spread(rng, 1, 40))
    return rng.lognormal(0, rng.random(), count) / np.arange(1, count + 1) ** rng.uniform(0.3, 2)


def hum(rng: Generator) -> np.ndarray:
    """Mains hum, a motor or a siren."""
    drift = rng.choice([0, 0.01, 0.2]) * wander(rng, LENGTH, rng.uniform(0, 4))
    return _harmonics(rng, spread(rng, 45, 1200) * np.exp(drift), _timbre(rng))


def tones(rng: Generator) -> np.ndarray:
    """Beeps, horns, keypad tones and ringing."""
    result, position, kind = np.zeros(LENGTH), 0, rng.integers(4)
    on, off = int(spread(rng, 0.04, 2) * RATE), int(spread(rng, 0.03, 1) * RATE)
    pitches = [spread(rng, 200, 3000) for _ in range(rng.integers(1, 3))]
    timbre = _timbre(rng) if kind == 0 else np.ones(1)
    while position < LENGTH:
        if kind == 1:
            pitches = [rng.choice([697, 770, 852, 941]), rng.choice([1209, 1336, 1477])]
        elif kind == 2:
            pitches = [rng.uniform(350, 450), rng.uniform(400, 620)]
        tone = result[position : position + on]
        tone += sum(_harmonics(rng, np.full(len(tone), pitch), timbre) for pitch in pitches)
        position += on + int(off * rng.uniform(0.7, 1.3))
    return result * (1 + (rng.random() < 0.25) * np.sin(_TIMES * rng.uniform(60, 200)))


def knocks(rng: Generator) -> np.ndarray:
    """Slams, steps and clicks."""
    envelope, decay = np.zeros(LENGTH), spread(rng, 0.001, 0.25)
    for start in [0, *rng.integers(0, LENGTH, int(spread(rng, 1, 25)) - 1)]:
        envelope[start:] += rng.uniform(0.2, 1) * np.exp(-_TIMES[: LENGTH - start] / decay)
    return envelope * (noise(rng) if rng.random() < 0.8 else hum(rng))


def melody(rng: Generator) -> np.ndarray:
    """One to four instruments that play random notes, some with vibrato or slides."""
    result, beat = np.zeros(LENGTH), spread(rng, 0.1, 0.6)
    for _ in range(rng.integers(1, 5)):
        notes = np.cumsum(rng.random(64) < 0.7)[(_TIMES / beat).astype(int)]
        semitones = rng.integers(-7, 8, 65)[notes].astype(float)
        slide = np.exp(-1 / (RATE * spread(rng, 0.0005, 0.03)))
        semitones = signal.lfilter([1 - slide], [1, -slide], semitones)
        semitones += rng.choice([0, 0, 0.15, 0.4]) * np.sin(_TIMES * rng.uniform(25, 45))
        age = _TIMES - _TIMES[np.searchsorted(notes, notes)]
        envelope = np.exp(-age * spread(rng, 0.3, 20)) * -np.expm1(-age * spread(rng, 15, 500))
        hertz = spread(rng, 70, 900) * 2 ** (semitones / 12)
        voice = envelope * _harmonics(rng, hertz, _timbre(rng))
        result += voice / voice.std() * rng.uniform(0.2, 1)
    return result


def whisper(rng: Generator, samples: np.ndarray) -> np.ndarray:
    """Noise with the smoothed spectrum of the speech, less its lowest part."""
    hertz, _, spectra = signal.stft(samples, RATE, nperseg=512)
    cepstra = fft.irfft(np.log(np.abs(spectra) + 1e-7), axis=0)
    cepstra[30:-29] = 0
    envelope = np.exp(fft.rfft(cepstra, axis=0).real)
    envelope *= np.minimum(hertz / rng.uniform(500, 1500), 1)[:, None] ** 2
    breath = signal.stft(rng.normal(size=len(samples)), nperseg=512)[2]
    return signal.istft(envelope * breath, nperseg=512)[1][: len(samples)]
