"""``encoder``: every layer of a frozen pretrained speech encoder, and a ridge classifier."""

from pathlib import Path

import numpy as np

from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.ridge import LayerRidge
from emohelp.pretrained import encoder, loading


class EncoderFeatures(Extractor):
    """Each layer's mean and standard deviation over time. ``model`` is a hub name or a folder."""

    version = 1
    holds_gil = False

    def __init__(
        self,
        *,
        model: str = "openai/whisper-small",
        revision: str | None = None,
        rate: int | None = None,
    ) -> None:
        self.model = model
        self.revision = revision
        self.rate = rate

    def dependencies(self) -> object:
        return loading.setting(self.model, self.revision)

    def pinned(self) -> dict[str, object]:
        where = Path(self.model).absolute() if Path(self.model).is_dir() else self.model
        return {"model": str(where), "revision": loading.identify(self.model, self.revision)}

    def describe(self, piece: Piece) -> np.ndarray:
        return encoder.pooled_layers(piece.samples, self.model, self.revision).ravel()


def parts() -> tuple[EncoderFeatures, LayerRidge]:
    """The system's features and classifier."""
    return EncoderFeatures(), LayerRidge()
