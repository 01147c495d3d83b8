"""``fusion``: voice and words, joined by their calibrated confidences."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from sklearn.base import BaseEstimator, TransformerMixin, clone

from emohelp.errors import InputError
from emohelp.learning.calibration import log_loss
from emohelp.learning.classifier import Classifier
from emohelp.systems import prosody, salience


class VoiceAndWords(TransformerMixin, BaseEstimator):
    """Records with two fields: the ``voice`` extractor's vector and the ``words``."""

    def __init__(self, *, voice: Any, words: Any) -> None:
        self.voice = voice
        self.words = words

    def fit(self, recordings: Any, labels: Any = None) -> Self:
        """Nothing to learn."""
        return self

    def transform(self, recordings: Any) -> np.ndarray:
        """One record a recording."""
        texts = self.words.transform(recordings)
        return self.stack(list(zip(self.voice.transform(recordings), texts, strict=True)))

    def attempt(self, recordings: Any) -> list[Any]:
        """For each audio file its vector and words, or the error that says why not."""
        pairs = zip(self.voice.attempt(recordings), self.words.attempt(recordings), strict=True)
        return [pair[0] if isinstance(pair[0], InputError) else pair for pair in pairs]

    def stack(self, rows: list[Any]) -> np.ndarray:
        """The pairs as the classifier takes them."""
        fields = [("voice", np.float32, len(rows[0][0])), ("words", object)]
        return np.array([(vector, str(text)) for vector, text in rows], fields)

    def version(self) -> str:
        """A key for both extractors."""
        return self.voice.version() + self.words.version()


class Fusion(Classifier):
    """A weighted sum of two classifiers' calibrated log-odds.

    The two weights minimise the log loss on scores for held-out training speakers. They cannot be
    negative: a source that knows nothing is ignored, not inverted.
    """

    def __init__(self, *, voice: Any, words: Any) -> None:
        self.voice = voice
        self.words = words

    def learn(self, inputs: np.ndarray, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        self.voice_, self.words_ = clone(self.voice), clone(self.words)
        held_out = np.stack(
            [part.fit_held_out(inputs[name], targets, speakers) for name, part in self._parts()], -1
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


def parts() -> tuple[VoiceAndWords, Fusion]:
    """The system's features and classifier."""
    (voice, ranked_svm), (words, summed_salience) = prosody.parts(), salience.parts()
    return VoiceAndWords(voice=voice, words=words), Fusion(voice=ranked_svm, words=summed_salience)
