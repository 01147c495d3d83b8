"""``compare``: openSMILE's ComParE 2016 functionals and a linear SVM, the usual baseline."""

from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from emohelp.audio import RATE
from emohelp.environment import require_extra
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.svm import LinearSvm


class CompareFeatures(Extractor):
    """The 6373 ComParE features of the recording as it is, neither trimmed nor levelled."""

    version = 1
    trimmed = False

    def dependencies(self) -> object:
        require_extra("compare")
        return version("opensmile")

    def describe(self, piece: Piece) -> np.ndarray:
        # openSMILE works in 16 bits, and would wrap a sample at full scale around.
        return smile()(np.clip(piece.samples, -1, 32767 / 32768), RATE).ravel()

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        """The name of each column."""
        return np.array(smile().feature_names)


@cache
def smile() -> Any:
    """openSMILE, set up for ComParE 2016."""
    import opensmile

    return opensmile.Smile(opensmile.FeatureSet.ComParE_2016, opensmile.FeatureLevel.Functionals)


def parts() -> tuple[CompareFeatures, LinearSvm]:
    """The system's features and classifier. The cost is the usual C = 1."""
    return CompareFeatures(), LinearSvm(cost=6373.0)
