"""``salience``: Polzehl's linguistic system, on a table's text or on Whisper's transcripts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from emohelp.errors import require_choice
from emohelp.features.clips import Piece, Recordings
from emohelp.features.extractor import Extractor
from emohelp.features.transcripts import Transcriber, transcripts
from emohelp.learning.classifier import Classifier, inner_folds
from emohelp.lexical.salience import EmotionalSalience


class Words(Extractor):
    """Each turn's text. Audio files, and a table without any text, are transcribed by ``model``."""

    version = 1
    holds_gil = False
    reads_text = True

    def __init__(self, *, model: str = "openai/whisper-small", rate: int | None = None) -> None:
        self.model = model
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        return Transcriber(model=self.model).describe(piece)

    def attempt(self, recordings: Recordings) -> list[Any]:
        if not isinstance(recordings, pd.DataFrame):
            return Transcriber(model=self.model, rate=self.rate).attempt(recordings)
        if "text" in recordings and recordings.text.fillna("").any():
            return list(recordings.text.fillna(""))
        return transcripts(recordings, model=self.model)

    def stack(self, rows: Sequence[Any]) -> np.ndarray:
        return np.array([str(row) for row in rows], object)


class SalienceClassifier(Classifier):
    """Class-wise sums of salience, and one of the paper's deciders: ``"svm"`` or ``"sum"``.

    A turn of unknown words goes to the majority class. ``order`` is the longest n-gram, and
    ``vocabulary_size`` keeps only the most frequent words.
    """

    dense = False
    learned = ("words_", "weights_")

    def __init__(
        self, *, decider: str = "svm", order: int = 1, vocabulary_size: int | None = None
    ) -> None:
        self.decider = decider
        self.order = order
        self.vocabulary_size = vocabulary_size

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        require_choice("decider", self.decider, ("svm", "sum"))
        classes = len(self.classes_)
        self.words_ = self._counter().fit(inputs, targets)
        # The SVM must see sums as a new speaker's would be: a word seen once gives its label away.
        sums, known = np.zeros((len(targets), classes)), np.zeros(len(targets), bool)
        for train, test in inner_folds(groups, 5):
            counter = self._counter().fit(inputs[train], targets[train])
            sums[np.ix_(test, counter.classes_)] = counter.transform(inputs[test])
            known[test] = counter.knows(inputs[test])
        svm = LinearSVC(dual=False, class_weight="balanced").fit(sums, targets)
        weights = np.vstack([svm.coef_.T, svm.intercept_])
        self.weights_ = np.hstack([-weights, weights]) if classes == 2 else weights
        return self._decide(sums, known)[self.decider]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self.variants(inputs)[self.decider]

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        return self._decide(self.words_.transform(inputs), self.words_.knows(inputs))

    def _decide(self, sums: np.ndarray, known: np.ndarray) -> dict[str, np.ndarray]:
        majority = 1e-3 * self.words_.prior_  # decides ties, and claims no confidence
        scores = {"sum": sums, "svm": sums @ self.weights_[:-1] + self.weights_[-1]}
        return {name: values * known[:, None] + majority for name, values in scores.items()}

    def _counter(self) -> EmotionalSalience:
        return EmotionalSalience(order=self.order, vocabulary_size=self.vocabulary_size)


def as_matrix() -> EmotionalSalience:
    """For a classifier that takes numbers: each class's summed salience."""
    return EmotionalSalience()


def parts() -> tuple[Words, SalienceClassifier]:
    """The system's features and classifier."""
    return Words(), SalienceClassifier()
