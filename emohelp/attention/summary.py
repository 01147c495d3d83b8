"""Statistics of a whole utterance's auditory scene, which need no syllables."""

from functools import cache

import numpy as np

from emohelp.attention.cochlea import CHANNELS, FRAME_RATE, PER_OCTAVE
from emohelp.attention.gist import Scene, band_means

SCALES = (0.25, 0.5, 1, 2, 4)  # cycles an octave
RATES = (1, 2, 4, 8, 16, 32)  # Hz
PLACES = 8


def modulation(image: np.ndarray) -> np.ndarray:
    """Log energy in a rate-scale filterbank, shaped (2, rates, scales, places).

    The first axis is rising and falling ripples; places are spread along the frequency axis. By
    Parseval's theorem a filter's mean energy needs no filtering in time, only a spectrum.
    """
    ripples = (image @ _scale_filters()).view(np.complex64)
    length = 1 << int(np.ceil(np.log2(len(image) + FRAME_RATE)))
    spectrum = np.fft.fft(ripples - ripples.mean(axis=0), length, axis=0)
    energy = _rate_filters(length) @ (spectrum.real**2 + spectrum.imag**2) / (length * len(image))
    return np.log(energy + 1e-9).reshape(2, len(RATES), len(SCALES), PLACES)


def band_statistics(image: np.ndarray) -> np.ndarray:
    """For 32 bands: five percentiles of level, the spread of level and of its change, and the
    spectrum's shape in the loud frames. Shaped (9, 32)."""
    bands = band_means(image, 32)
    ordered = np.sort(bands, axis=0)
    percentiles = ordered[(np.array([0.2, 0.5, 0.75, 0.9, 0.98]) * len(bands)).astype(int)]
    level = bands.mean(axis=1, keepdims=True)
    shape = (bands / (level + 1e-9))[level[:, 0] >= np.median(level)]
    change = np.diff(bands, axis=0).std(axis=0)
    rows = [percentiles, bands.std(axis=0), change, shape.mean(axis=0), shape.std(axis=0)]
    return np.log(np.vstack(rows) + 1e-3)


def salient_gist(scene: Scene) -> np.ndarray:
    """Log mean and spread of each map in 8 bands, weighting moments by their saliency.

    Saliency is the sum of all maps of a scale. Shaped (2, maps, 8).
    """
    found = []
    for stack in scene.maps.values():
        first, last = np.array([0, scene.frames]) + scene.margin
        factor = len(scene.image) // stack.shape[1]
        bands = band_means(stack[:, first // factor : -(-last // factor)], 8)
        saliency = bands.sum(axis=(0, 2))
        saliency /= saliency.sum()
        mean = saliency @ bands
        found.append([mean, np.sqrt(saliency @ (bands - mean[:, None]) ** 2)])
    return np.log(np.concatenate(found, axis=1) + 1e-5)


@cache
def _scale_filters() -> np.ndarray:
    """Complex Gabor filters along frequency, with real and imaginary parts side by side."""
    places = (np.arange(PLACES) + 0.5) * CHANNELS / PLACES
    octaves = (np.arange(CHANNELS)[:, None, None] - places) / PER_OCTAVE
    scales = np.array(SCALES)[:, None]
    envelope = np.exp(-0.5 * (octaves / np.maximum(0.25 / scales, 0.25)) ** 2)
    filters = envelope * np.exp(2j * np.pi * scales * octaves) / envelope.sum(axis=0)
    return filters.reshape(CHANNELS, -1).astype(np.complex64).view(np.float32)


@cache
def _rate_filters(length: int) -> np.ndarray:
    """Power gains, an octave wide, at the bins of an FFT: positive rates, then negative ones."""
    hertz = np.fft.fftfreq(length, 1 / FRAME_RATE)
    octaves = np.log2(np.maximum(np.abs(hertz), 1e-3) / np.array(RATES)[:, None])
    gains = np.exp(-0.5 * (octaves / 0.45) ** 2)
    return np.vstack([gains * (hertz > 0), gains * (hertz < 0)]).astype(np.float32)
