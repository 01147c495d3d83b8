"""``prosody``: Polzehl's acoustic vector, ranked by gain ratio, and a linear SVM."""

import numpy as np

from emohelp.audio import RATE
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.svm import LinearSvm
from emohelp.prosody import statistics


class ProsodyFeatures(Extractor):
    """Statistics of pitch, loudness, MFCCs, spectrum, formants, intensity and voicing.

    Parameters
    ----------
    guarded : bool
        False takes the pitch from plain autocorrelation, with its octave errors.
    rate : int, optional
        The sample rate of recordings that are given as arrays.

    Examples
    --------
    >>> len(ProsodyFeatures().get_feature_names_out())
    1777
    """

    version = 2

    def __init__(self, *, guarded: bool = True, rate: int | None = None) -> None:
        self.guarded = guarded
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        return statistics.acoustic_vector(piece.samples, RATE, guarded=self.guarded)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The name of each column."""
        return np.array(statistics.feature_names())


def parts() -> tuple[ProsodyFeatures, LinearSvm]:
    """The system's features and classifier."""
    return ProsodyFeatures(), LinearSvm(sizes=(20, 60, 180, 540, len(statistics.feature_names())))
