"""A user's own function of samples, as an extractor."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from emohelp.audio import RATE
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor

Describer = Callable[[np.ndarray, int], ArrayLike]


class FunctionFeatures(Extractor):
    """``function(samples, rate)`` of each stretch of speech, at 16 kHz and one level.

    Nothing is cached, since nothing tells when the function has changed.
    """

    def __init__(self, function: Describer, *, rate: int | None = None) -> None:
        self.function = function
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        numbers = self.function(piece.samples, RATE)
        return np.ravel(list(numbers.values()) if isinstance(numbers, Mapping) else numbers)
