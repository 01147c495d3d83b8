"""``salience``: Polzehl's linguistic system, on a table's text or on Whisper's transcripts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.utils.class_weight import compute_sample_weight

from emohelp.errors import require_choice
from emohelp.features.clips import Piece, Recordings
from emohelp.features.extractor import Extractor
from emohelp.features.transcripts import Transcriber, transcripts
from emohelp.learning.classifier import Classifier, inner_folds
from emohelp.lexical.salience import EmotionalSalience


class Words(Extractor):
    """Each turn's text. Audio files, and a table without any text, are transcribed by ``model``.

    Parameters
    ----------
    model : str
        A Whisper model's name or folder.
    rate : int, optional
        The sample rate of recordings that are given as arrays.

    Examples
    --------
    >>> Words().transform(pd.DataFrame({"text": ["yes", None]})).tolist()
    ['yes', '']
    """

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
    """Class-wise sums of salience, and one of the paper's two deciders.

    A turn of unknown words goes to the majority class.

    Parameters
    ----------
    decider : {"svm", "sum"}
        A linear SVM on the sums (:func:`monotone_svm`), or the class with the largest sum.
    order : int
        The longest n-gram that counts as a word.
    vocabulary_size : int, optional
        Keep only so many of the most frequent words.

    Examples
    --------
    >>> texts = np.array(["this is useless", "thank you"] * 10, object)
    >>> fitted = SalienceClassifier().fit(texts, ["anger", "neutral"] * 10)
    >>> fitted.predict(np.array(["useless machine"], object)).tolist()
    ['anger']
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
        self.weights_ = monotone_svm(sums, targets)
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


def monotone_svm(sums: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """A linear SVM for each class, in which its own sum can only count for it, and others against.

    Where each sentence is spoken in every emotion, taking anger out of the counts makes its
    sentence look calm. Held-out sums then point away from the label, and a free SVM would learn to
    read them backwards, scoring above chance on words that say nothing.

    Parameters
    ----------
    sums : numpy.ndarray of shape (turns, classes)
    targets : numpy.ndarray of shape (turns,)
        Class numbers. All classes weigh the same.

    Returns
    -------
    numpy.ndarray of shape (classes + 1, classes)
        The weights that minimise the squared hinge loss with C = 1. The last row is the bias.

    Examples
    --------
    >>> targets = np.arange(20) % 2
    >>> backwards = 1 - np.eye(2)[targets]
    >>> bool(monotone_svm(backwards, targets)[:2].any())
    False
    """
    classes = sums.shape[1]
    design = np.column_stack([sums, np.ones(len(sums))])
    signs = 2 * np.eye(classes)[targets] - 1
    costs = compute_sample_weight("balanced", targets)[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, classes)
        short = np.maximum(0, 1 - signs * (design @ weights))
        slope = weights - 2 * design.T @ (costs * signs * short)
        return flat @ flat / 2 + np.sum(costs * short**2), slope.ravel()

    bounds = [(0.0, np.inf) if own else (-np.inf, 0.0) for own in np.eye(classes).flat]
    bounds += [(-np.inf, np.inf)] * classes
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-12)
    return found.x.reshape(-1, classes)


def as_matrix() -> EmotionalSalience:
    """For a classifier that takes numbers: each class's summed salience."""
    return EmotionalSalience()


def parts() -> tuple[Words, SalienceClassifier]:
    """The system's features and classifier."""
    return Words(), SalienceClassifier()
