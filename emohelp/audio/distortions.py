"""Simulated recording conditions: a telephone line, noise, gain and padding."""

import re
import zlib

import numpy as np
import soxr

from emohelp.audio import RATE
from emohelp.errors import InputError

_STEP = re.compile(r"telephone|(noise|gain|silence)=(-?\d+(?:\.\d+)?)")


def distort(samples: np.ndarray, recipe: str) -> np.ndarray:
    """Apply the steps of a recipe such as ``"noise=10 telephone"`` in order, at 16 kHz.

    ``noise=X`` adds white noise at an SNR of X dB, ``gain=X`` amplifies by X dB, ``silence=X``
    adds X seconds at each end, and ``telephone`` is :func:`telephone`.
    """
    for name, amount in parse(recipe):
        if name == "noise":
            # Seeded by the audio, so that a clip always meets the same noise.
            noise = np.random.default_rng(zlib.crc32(samples.tobytes())).normal(size=len(samples))
            samples = samples + noise * samples.std() * 10 ** (-amount / 20)
        elif name == "gain":
            samples = samples * 10 ** (amount / 20)
        elif name == "silence":
            samples = np.pad(samples, round(abs(amount) * RATE))
        else:
            samples = soxr.resample(telephone(samples), 8000, RATE)
        samples = samples.astype(np.float32)
    return samples


def parse(recipe: str) -> list[tuple[str, float]]:
    """The steps of a recipe, each a name and an amount."""
    steps = []
    for step in recipe.split():
        if not (match := _STEP.fullmatch(step)):
            raise InputError(
                f"unknown distortion {step!r}; choose from telephone, noise=DB, gain=DB, silence=S"
            )
        steps.append((match[1] or step, float(match[2] or 0)))
    return steps


def delay(recipe: str) -> float:
    """The seconds by which a recipe moves the speech."""
    return sum(abs(amount) for name, amount in parse(recipe) if name == "silence")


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
