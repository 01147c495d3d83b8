"""``large``: the frozen layers of w2v-BERT 2.0, and a ridge classifier."""

import numpy as np

from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import WaryRidge
from emohelp.pretrained import w2vbert

# Layers 9-14 and 15-16, then the conditions. The upper ones carry over best to a left-out corpus.
EMPHASIS = ((6 * w2vbert.WIDTH, 1.0), (2 * w2vbert.WIDTH, 2.0), (2, 0.0))


class LargeFeatures(Extractor):
    """The mean over time of each of the encoder's layers."""

    version = 4
    holds_gil = False

    def dependencies(self) -> object:
        w2vbert.session()
        return w2vbert.ENCODER.revision, w2vbert.ENCODER.version

    def describe(self, piece: Piece) -> np.ndarray:
        return w2vbert.pooled_layers(piece.samples)


def parts() -> tuple[LargeFeatures, WaryRidge]:
    """The system's features and classifier."""
    return LargeFeatures(), WaryRidge(emphasis=EMPHASIS)
