"""``fusion``: voice and words, joined by their calibrated confidences."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from emohelp.errors import InputError
from emohelp.features.clips import Piece, Recordings
from emohelp.features.extractor import Extractor
from emohelp.learning.calibration import log_loss
from emohelp.learning.classifier import Classifier
from emohelp.systems import prosody, salience


class VoiceAndWords(Extractor):
    """Records with two fields: the ``voice`` extractor's vector and the ``words``."""

    version = 1
    reads_text = True

    def __init__(self, *, voice: Extractor, words: Extractor) -> None:
        self.voice = voice
        self.words = words

    def describe(self, piece: Piece) -> np.ndarray:
        return self.stack([(self.voice.describe(piece), self.words.describe(piece))])[0]

    def attempt(self, recordings: Recordings) -> list[Any]:
        pairs = zip(self.voice.attempt(recordings), self.words.attempt(recordings), strict=True)
        return [pair[0] if isinstance(pair[0], InputError) else pair for pair in pairs]

    def stack(self, rows: Sequence[Any]) -> np.ndarray:
        fields = [("voice", np.float32, len(rows[0][0])), ("words", object)]
        return np.array([(vector, str(text)) for vector, text in rows], fields)


class Fusion(Classifier):
    """A weighted sum of two classifiers' calibrated log-odds.

    The two weights minimise the log loss on scores for held-out training speakers. They cannot be
    negative: a source that knows nothing is ignored, not inverted.
    """

    dense = False
    learned = ("voice_", "words_", "trust_")

    def __init__(self, *, voice: Any, words: Any) -> None:
        self.voice = voice
        self.words = words

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        self.voice_, self.words_ = clone(self.voice), clone(self.words)
        held_out = np.stack(
            [part.fit_held_out(inputs[name], targets, groups) for name, part in self._parts()], -1
        )

        def loss(trust: np.ndarray) -> float:
            return len(targets) * log_loss(held_out @ trust, targets) + ((trust - 1) ** 2).sum()

        self.trust_ = minimize(loss, np.ones(2), bounds=[(0, None)] * 2).x
        return held_out @ self.trust_

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return np.stack(list(self.variants(inputs).values()), axis=-1) @ self.trust_

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        return {name: part.sharpness_ * part.scores(inputs[name]) for name, part in self._parts()}

    def _parts(self) -> list[tuple[str, Any]]:
        return [("voice", self.voice_), ("words", self.words_)]


def as_matrix() -> FeatureUnion:
    """For a classifier that takes numbers: the voice's vector, then the summed salience."""
    voice, words = (FunctionTransformer(itemgetter(name)) for name in ("voice", "words"))
    return make_union(voice, make_pipeline(words, salience.as_matrix()))


def parts() -> tuple[VoiceAndWords, Fusion]:
    """The system's features and classifier."""
    (voice, ranked_svm), (words, summed_salience) = prosody.parts(), salience.parts()
    return VoiceAndWords(voice=voice, words=words), Fusion(voice=ranked_svm, words=summed_salience)
