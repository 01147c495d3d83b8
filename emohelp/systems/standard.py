"""``standard``: the frozen layers of Whisper small, with no torch, and a ridge classifier."""

import numpy as np

from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import WaryRidge
from emohelp.pretrained import whisper


class StandardFeatures(Extractor):
    """The mean over time of each of the encoder's layers."""

    version = 3
    holds_gil = False

    def dependencies(self) -> object:
        whisper.session()
        return whisper.ENCODER.revision, whisper.ENCODER.version

    def describe(self, piece: Piece) -> np.ndarray:
        return whisper.pooled_layers(piece.samples)


def parts() -> tuple[StandardFeatures, WaryRidge]:
    """The system's features and classifier."""
    return StandardFeatures(), WaryRidge()
