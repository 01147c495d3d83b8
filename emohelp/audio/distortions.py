"""Simulated recording conditions: noise, rooms, microphones, codecs and a telephone line."""

import re
import zlib
from collections.abc import Callable

import numpy as np
import soxr

from emohelp.audio import RATE
from emohelp.errors import InputError

VERSION = 2
Step = Callable[[np.ndarray, float, np.random.Generator], np.ndarray]
_STEP = re.compile(r"([a-z]+)(?:=(-?\d+(?:\.\d+)?))?")
_CHOICES = (
    "telephone, noise=DB, pink=DB, brown=DB, room=S, equaliser=DB, codec=KBPS, clip=DB, gain=DB, "
    "silence=S, excerpt=S, everyday, varied"
)


def distort(samples: np.ndarray, recipe: str) -> np.ndarray:
    """Apply the steps of a recipe in order. A clip always meets the same random choices.

    ``noise=X``, ``pink=X`` and ``brown=X`` add noise at an SNR of X dB. ``room=X`` reverberates
    for X seconds (RT60). ``equaliser=X`` changes each octave by up to X dB. ``codec=X`` is Opus at
    X kbit/s. ``clip=X`` cuts the peaks by X dB. ``gain=X`` amplifies by X dB, and ``silence=X``
    adds X seconds at each end. ``excerpt=X`` mutes all but X seconds. ``telephone`` is a G.711 line.

    ``everyday`` adds white to brown noise at 10 to 25 dB, half the time in a room of 0.2 to 0.6 s,
    and half the time in the telephone band. ``varied`` draws from all of the conditions, with noise
    down to -3 dB, and is meant for training. ``varied=2`` and ``everyday=2`` are other draws.

    Parameters
    ----------
    samples : ndarray of shape (frames,)
        Mono floats at 16 kHz.
    recipe : str
        Steps with spaces between them.

    Returns
    -------
    ndarray of float32

    Examples
    --------
    >>> distort(np.ones(16000), "room=0.3 pink=10 silence=1").shape
    (48000,)
    """
    for name, amount in parse(recipe):
        seed = zlib.crc32(samples.tobytes())
        mixed = name in ("everyday", "varied")
        random = np.random.default_rng([seed, len(name), abs(int(amount))] if mixed else seed)
        samples = _STEPS[name][0](samples, amount, random).astype(np.float32)
    return samples


def parse(recipe: str) -> list[tuple[str, float]]:
    """The steps of a recipe, each a name and an amount."""
    steps = []
    for step in recipe.split():
        match = _STEP.fullmatch(step)
        if not match or match[1] not in _STEPS:
            raise InputError(f"unknown distortion {step!r}; choose from {_CHOICES}")
        _, low, high = _STEPS[match[1]]
        optional = match[1] in ("telephone", "everyday", "varied")
        if not (match[2] or optional) or not low <= float(match[2] or 0) <= high:
            raise InputError(f"invalid distortion {step!r}; give an amount from {low} to {high}")
        steps.append((match[1], float(match[2] or 0)))
    return steps


def delay(recipe: str) -> float:
    """The seconds by which a recipe moves the speech."""
    return sum(amount for name, amount in parse(recipe) if name == "silence")


def telephone(samples: np.ndarray) -> np.ndarray:
    """16 kHz in, 8 kHz out: a 300-3400 Hz band, peak-normalised, in 8-bit mu-law."""
    narrow = soxr.resample(samples, RATE, 8000)
    offsets = np.arange(-100, 101)
    high, low = 2 * 3400 / 8000, 2 * 300 / 8000
    taps = (high * np.sinc(high * offsets) - low * np.sinc(low * offsets)) * np.hamming(201)
    band = np.convolve(narrow, taps)[100:-100]
    band /= max(np.abs(band).max(), 1e-12)
    codes = np.round(127 * np.sign(band) * np.log1p(255 * np.abs(band)) / np.log(256))
    return (np.sign(codes) * (256 ** (np.abs(codes) / 127) - 1) / 255).astype(np.float32)


def _line(samples: np.ndarray, *_: object) -> np.ndarray:
    return soxr.resample(telephone(samples.astype(np.float32)), 8000, RATE)


def _filtered(samples: np.ndarray, gain: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    size = 1 << (len(samples) + 512).bit_length()
    spectrum = np.fft.rfft(samples, size) * gain(np.fft.rfftfreq(size, 1 / RATE))
    return np.fft.irfft(spectrum)[: len(samples)]


def _noise(slope: float) -> Step:
    """Noise whose power falls as frequency to the ``slope``, from 50 Hz up."""

    def add(samples: np.ndarray, snr: float, random: np.random.Generator) -> np.ndarray:
        noise = random.normal(size=len(samples))
        if slope:
            noise = _filtered(noise, lambda hertz: np.maximum(hertz, 50) ** (-slope / 2))
            noise /= noise.std()
        return samples + noise * samples.std() * 10 ** (-snr / 20)

    return add


def _room(samples: np.ndarray, seconds: float, random: np.random.Generator) -> np.ndarray:
    """The direct sound, and a decaying tail that is up to 10 dB weaker."""
    time = np.arange(round(seconds * RATE)) / RATE
    response = random.normal(size=len(time)) * 10 ** (-3 * time / seconds) * (time > 0.003)
    response *= 10 ** (random.uniform(-10, 3) / 20) / np.linalg.norm(response)
    response[0] = 1
    size = 1 << (len(samples) + len(time)).bit_length()
    return np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]


def _equaliser(samples: np.ndarray, reach: float, random: np.random.Generator) -> np.ndarray:
    gains = random.uniform(-reach, reach, 8)  # at 62.5 Hz, 125 Hz, ... 8 kHz
    return _filtered(
        samples, lambda hertz: 10 ** (np.interp(np.log2(hertz / 62.5 + 1e-3), range(8), gains) / 20)
    )


def _codec(samples: np.ndarray, kilobits: float, *_: object) -> np.ndarray:
    import av

    peak = max(float(np.abs(samples).max()), 1e-12) / 0.7
    encoder = av.AudioCodecContext.create("libopus", "w")
    encoder.sample_rate, encoder.layout, encoder.format = RATE, "mono", "flt"
    encoder.bit_rate = round(1000 * kilobits)
    encoder.options = {"compression_level": "1", "application": "voip"}
    padded = np.pad(samples / peak, (0, RATE // 20)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(padded[None], "flt", "mono")
    frame.sample_rate = RATE
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    decoder = av.AudioCodecContext.create("opus", "r")
    decoder.extradata = encoder.extradata
    parts = [part.to_ndarray()[0] for packet in packets for part in decoder.decode(packet)]
    return peak * soxr.resample(np.concatenate(parts), 48_000, RATE)[: len(samples)]


def _clip(samples: np.ndarray, decibels: float, *_: object) -> np.ndarray:
    limit = np.abs(samples).max() * 10 ** (-decibels / 20)
    return np.clip(samples, -limit, limit)


def _excerpt(samples: np.ndarray, seconds: float, random: np.random.Generator) -> np.ndarray:
    energy = np.cumsum((samples - samples.mean()) ** 2, dtype=float)
    middle = np.searchsorted(energy, random.uniform(0.2, 0.8) * energy[-1])
    return samples * (np.abs(np.arange(len(samples)) - middle) < seconds * RATE / 2)


def _everyday(samples: np.ndarray, _: float, random: np.random.Generator) -> np.ndarray:
    if random.random() < 0.5:
        samples = _room(samples, random.uniform(0.2, 0.6), random)
    samples = _noise(random.uniform(0, 2))(samples, random.uniform(10, 25), random)
    return _line(samples) if random.random() < 0.5 else samples


def _varied(samples: np.ndarray, _: float, random: np.random.Generator) -> np.ndarray:
    if random.random() < 0.5:
        samples = _room(samples, random.uniform(0.15, 0.9), random)
    if random.random() < 0.85:
        noise = _equaliser(_noise(random.uniform(0, 2))(samples, 0, random) - samples, 6, random)
        snr = random.uniform(-3, 32)
        samples = samples + noise * samples.std() / (noise.std() + 1e-12) * 10 ** (-snr / 20)
    samples = _equaliser(samples, random.uniform(2, 9), random)
    if random.random() < 0.15:
        samples = _clip(samples, random.uniform(3, 15))
    if random.random() < 0.35:
        samples = _line(samples)
    return _codec(samples, random.uniform(8, 24)) if random.random() < 0.25 else samples


# Each step, and the range of its amount.
_STEPS: dict[str, tuple[Step, float, float]] = {
    "telephone": (_line, 0, 0),
    "noise": (_noise(0), -60, 200),
    "pink": (_noise(1), -60, 200),
    "brown": (_noise(2), -60, 200),
    "room": (_room, 0.05, 5),
    "equaliser": (_equaliser, 0, 40),
    "codec": (_codec, 6, 256),
    "clip": (_clip, 0, 60),
    "gain": (lambda samples, decibels, _: samples * 10 ** (decibels / 20), -200, 200),
    "silence": (lambda samples, seconds, _: np.pad(samples, round(seconds * RATE)), 0, 3600),
    "excerpt": (_excerpt, 0.3, 3600),
    "everyday": (_everyday, 0, 1000),
    "varied": (_varied, 0, 1000),
}
