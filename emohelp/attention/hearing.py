"""From samples to a scene, with the choices that the ablations vary."""

from collections.abc import Callable

import numpy as np

from emohelp.attention.cochlea import auditory_spectrogram
from emohelp.attention.gist import Scene
from emohelp.attention.mel import mel_spectrogram
from emohelp.audio import RATE

FRONT_ENDS = {
    "cochlea": lambda samples: auditory_spectrogram(samples, RATE),
    "mel": mel_spectrogram,
}
COMPRESSIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "square root": np.sqrt,
    "cube root": np.cbrt,
    "log": lambda x: np.log1p(1e4 * x),
    "none": np.positive,
}
USUAL = (1.0, "cochlea", "square root")
# A steadied spectrogram has this mean, as speech at the usual level does, and this floor under it.
LEVEL = 0.002
FLOOR = 0.3 * LEVEL


def hear(
    samples: np.ndarray,
    window: float = USUAL[0],
    front_end: str = USUAL[1],
    compression: str = USUAL[2],
) -> Scene:
    """The scene of a piece of speech: its compressed spectrogram and its feature maps.

    Parameters
    ----------
    samples : numpy.ndarray
        Trimmed speech at 16 kHz.
    window : float
        Seconds. It sets the number of scales.
    front_end : {"cochlea", "mel"}
    compression : {"square root", "cube root", "log", "none"}

    Returns
    -------
    Scene

    Examples
    --------
    >>> scene = hear(0.05 * np.sin(np.arange(16_000) / 5))
    >>> scene.speech.shape, len(scene.maps)
    ((100, 128), 5)
    """
    return Scene(COMPRESSIONS[compression](FRONT_ENDS[front_end](samples)), window=window)


def steady(spectrogram: np.ndarray, *, compression: str = USUAL[2]) -> np.ndarray:
    """A compressed spectrogram in which the room's noise and the microphone count for less.

    Each band loses its background, the level under which its quietest fifth lies, and then half of
    its mean in the log domain. Only half, since the long-term spectrum also tells of emotion. A
    floor flattens whatever lies far under the speech.

    Parameters
    ----------
    spectrogram : numpy.ndarray
        Magnitudes, shaped (frames, channels).
    compression : {"square root", "cube root", "log", "none"}

    Returns
    -------
    numpy.ndarray
        Of the same shape, and zero in silence.

    Examples
    --------
    >>> speech = np.random.default_rng(0).exponential(size=(50, 128))
    >>> hum = np.linspace(2, 0, 128)
    >>> np.allclose(steady(speech + hum), steady(speech))
    True
    """
    image = np.maximum(spectrogram - np.sort(spectrogram, axis=0)[len(spectrogram) // 5], 0)
    image /= np.sqrt(image.mean(axis=0) + 1e-7)
    image *= LEVEL / (image.mean() + 1e-20)
    compress = COMPRESSIONS[compression]
    return compress(image + FLOOR) - compress(np.array(FLOOR, image.dtype))
