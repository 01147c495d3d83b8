"""``encoder``: every layer of a frozen pretrained speech encoder, and a ridge classifier."""

import numpy as np

from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import LayerRidge
from emohelp.pretrained import encoder, loading


class EncoderFeatures(Extractor):
    """Each layer's mean and standard deviation over time. ``model`` is a hub name or a folder."""

    version = 1
    holds_gil = False

    def __init__(self, *, model: str = "openai/whisper-small", rate: int | None = None) -> None:
        self.model = model
        self.rate = rate

    def dependencies(self) -> object:
        return loading.identify(self.model)

    def describe(self, piece: Piece) -> np.ndarray:
        return encoder.pooled_layers(piece.samples, self.model).ravel()


def parts() -> tuple[EncoderFeatures, LayerRidge]:
    """The system's features and classifier."""
    return EncoderFeatures(), LayerRidge()
