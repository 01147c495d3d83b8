"""``light``: voice quality, prosody, modulation and attention statistics, and a ridge classifier."""

import numpy as np

from emohelp.attention import summary
from emohelp.attention.hearing import hear
from emohelp.audio import RATE
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import WaryRidge
from emohelp.prosody import statistics
from emohelp.prosody.contours import delta
from emohelp.prosody.descriptors import describe
from emohelp.voice import conditions, quality, shape

# Each block's size, and its weight in the classifier. The weights were chosen on nEMO.
BLOCKS = {
    "prosody": (1777, 1.0),
    "quality": (561, 2.5),
    "shape": (232, 2.5),
    "modulation": (480, 1.5),
    "band": (288, 1.0),
    "gist": (400, 1.0),
    "conditions": (2, 0.0),
}


class LightFeatures(Extractor):
    """Polzehl's vector, voice quality, contour shapes, and statistics of the auditory scene.

    ``conditions`` adds the speech's length and range of levels, for a classifier to know its limits.
    ``guarded`` keeps the pitch from octave errors.
    """

    version = 2

    def __init__(
        self, *, conditions: bool = True, guarded: bool = True, rate: int | None = None
    ) -> None:
        self.conditions = conditions
        self.guarded = guarded
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        described = describe(piece.samples, RATE, guarded=self.guarded)
        voice = np.array(list(quality.quality_contours(piece.samples, described).values()))
        voiced = voice[:, statistics.segment_frames(described)["voiced"]]
        scene = hear(piece.samples, compression="cube root")
        blocks = [
            statistics.vector_of(described),
            statistics.summarise(np.vstack([voice, delta(voice)])),
            statistics.summarise(voiced),
            shape.shapes(np.array([described[name] for name in shape.CONTOURS])),
            summary.modulation(scene.speech),
            summary.band_statistics(scene.speech),
            summary.salient_gist(scene),
        ]
        blocks += [conditions.conditions(piece.samples)] if self.conditions else []
        return np.concatenate([block.ravel() for block in blocks], dtype=np.float32)

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        """The name of each column: Polzehl's names, then each block's name and a number."""
        numbered = [f"{name}_{i}" for name, (size, _) in BLOCKS.items() for i in range(size)]
        named, last = statistics.feature_names(), list(conditions.NAMES)
        return np.array(named + numbered[len(named) : -len(last)] + last * self.conditions)


def parts() -> tuple[LightFeatures, WaryRidge]:
    """The system's features and classifier."""
    return LightFeatures(), WaryRidge(penalties=(1.0,), emphasis=tuple(BLOCKS.values()))
