"""``light``: prosody, modulation and attention statistics, and a ridge classifier."""

from typing import Any

import numpy as np

from emohelp.attention import summary
from emohelp.attention.hearing import hear
from emohelp.audio import RATE
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import Ridge
from emohelp.prosody import statistics


class LightFeatures(Extractor):
    """Polzehl's vector, and statistics of the auditory spectrogram and its feature maps."""

    sources = ("attention", "prosody")

    def describe(self, piece: Piece) -> np.ndarray:
        return np.concatenate([part.ravel() for part in blocks(piece.samples).values()], dtype="f4")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of each column: Polzehl's names, then each block's with its indices."""
        shapes = blocks(np.sin(np.arange(RATE, dtype=np.float32)))
        del shapes["prosody"]
        names = [
            "_".join(map(str, (block, *index)))
            for block, values in shapes.items()
            for index in np.ndindex(values.shape)
        ]
        return np.array(statistics.feature_names() + names)


def blocks(samples: np.ndarray) -> dict[str, np.ndarray]:
    """The groups of features of trimmed speech at 16 kHz."""
    scene = hear(samples)
    image = scene.image[scene.margin : scene.margin + scene.frames]
    return {
        "prosody": statistics.acoustic_vector(samples, RATE),
        "modulation": summary.modulation(image),
        "band": summary.band_statistics(image),
        "gist": summary.salient_gist(scene),
    }


def parts() -> tuple[LightFeatures, Ridge]:
    """The system's features and classifier."""
    return LightFeatures(), Ridge()
