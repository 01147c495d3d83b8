"""``salience``: Polzehl's linguistic system, on a table's text or on Whisper's transcripts."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.svm import LinearSVC

from emohelp.errors import InputError
from emohelp.features.transcripts import Transcriber, with_transcripts
from emohelp.learning.classifier import Classifier, inner_folds
from emohelp.lexical.salience import EmotionalSalience


class Words(TransformerMixin, BaseEstimator):
    """Each turn's text. Audio files, and a table without any text, are transcribed by ``model``."""

    def __init__(self, *, model: str = "openai/whisper-small", rate: int | None = None) -> None:
        self.model = model
        self.rate = rate

    def fit(self, recordings: Any, labels: Any = None) -> Self:
        """Nothing to learn."""
        return self

    def transform(self, recordings: Any) -> np.ndarray:
        """One string a recording."""
        if not hasattr(recordings, "columns"):
            return self.stack(self._transcriber().transform(recordings))
        if (recordings.text == "").all():
            recordings = with_transcripts(recordings, model=self.model)
        return self.stack(recordings.text)

    def attempt(self, recordings: Any) -> list[Any]:
        """For each audio file its words, or the error that says why not."""
        return self._transcriber().attempt(recordings)

    def stack(self, rows: Any) -> np.ndarray:
        """The texts as the classifier takes them."""
        return np.array([str(row) for row in rows], object)

    def version(self) -> str:
        """A key for the settings. An evaluation's key holds the texts themselves."""
        return self.model

    def _transcriber(self) -> Transcriber:
        return Transcriber(model=self.model, rate=self.rate)


class SalienceClassifier(Classifier):
    """Class-wise sums of salience, and one of the paper's deciders: ``"svm"`` or ``"sum"``.

    A turn of unknown words goes to the majority class. ``order`` is the longest n-gram, and
    ``vocabulary_size`` keeps only the most frequent words.
    """

    def __init__(
        self, *, decider: str = "svm", order: int = 1, vocabulary_size: int | None = None
    ) -> None:
        self.decider = decider
        self.order = order
        self.vocabulary_size = vocabulary_size

    def learn(self, inputs: np.ndarray, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        if self.decider not in ("svm", "sum"):
            raise InputError(f"unknown decider {self.decider!r}; choose from svm, sum")
        classes = len(self.classes_)
        self.words_ = self._counter().fit(inputs, targets)
        # The SVM must see sums as a new speaker's would be: a word seen once gives its label away.
        sums, known = np.zeros((len(targets), classes)), np.zeros(len(targets), bool)
        for train, test in inner_folds(speakers, 5):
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


def parts() -> tuple[Words, SalienceClassifier]:
    """The system's features and classifier."""
    return Words(), SalienceClassifier()
