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


def hear(
    samples: np.ndarray,
    window: float = USUAL[0],
    front_end: str = USUAL[1],
    compression: str = USUAL[2],
) -> Scene:
    """The scene of trimmed speech at 16 kHz, with as many scales as ``window`` seconds allow."""
    return Scene(COMPRESSIONS[compression](FRONT_ENDS[front_end](samples)), window=window)
