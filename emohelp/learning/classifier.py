"""What the classifiers share: speaker folds for their own choices, and calibrated scores."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from emohelp.learning.calibration import fit_sharpness, softmax


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass writes :meth:`learn` and :meth:`scores`, and gets calibrated probabilities."""

    def learn(self, inputs: Any, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray | None:
        """Fit to class numbers. Returns scores that each row got with its speaker held out."""
        raise NotImplementedError

    def scores(self, inputs: Any) -> np.ndarray:
        """Evidence for each class, shaped (rows, classes)."""
        raise NotImplementedError

    def variants(self, inputs: Any) -> dict[str, np.ndarray]:
        """Scores of other deciders that came at no cost with this one, for an evaluation to keep."""
        return {}

    def fit(self, inputs: Any, labels: Any, speakers: Any = None) -> Self:
        """Train. With fewer than two ``speakers``, every fifth row stands in for one."""
        self.fit_held_out(inputs, labels, speakers)
        return self

    def fit_held_out(self, inputs: Any, labels: Any, speakers: Any = None) -> np.ndarray | None:
        """Train, and return the calibrated held-out scores of the training rows."""
        self.classes_, targets = np.unique(list(labels), return_inverse=True)
        if speakers is None or len(set(speakers)) < 2:
            speakers = np.argsort(np.argsort(targets, kind="stable")) % 5
        held_out = self.learn(inputs, targets, np.unique(speakers, return_inverse=True)[1])
        self.sharpness_ = 1.0 if held_out is None else fit_sharpness(held_out, targets)
        return None if held_out is None else held_out * self.sharpness_

    def predict_proba(self, inputs: Any) -> np.ndarray:
        """The probability of each class in ``classes_``, if all were equally likely beforehand."""
        return softmax(self.sharpness_ * self.scores(inputs).astype(float))

    def predict(self, inputs: Any) -> np.ndarray:
        """The most probable class."""
        return self.classes_[self.scores(inputs).argmax(axis=1)]


def deal(speakers: np.ndarray, count: int) -> np.ndarray:
    """A fold number for each row: whole speakers, largest first, go to the emptiest fold."""
    _, rows, sizes = np.unique(speakers, return_inverse=True, return_counts=True)
    folds, filled = np.zeros(len(sizes), int), np.zeros(min(count, len(sizes)), int)
    for speaker in np.argsort(-sizes, kind="stable"):
        folds[speaker] = filled.argmin()
        filled[folds[speaker]] += sizes[speaker]
    return folds[rows]


def inner_folds(speakers: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of training and held-out rows that share no speaker."""
    folds = deal(speakers, count)
    return ((folds != fold, folds == fold) for fold in np.unique(folds))


def moments(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation. A constant column is scaled to nothing."""
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = features - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(features))
    return mean, np.where(spread > 1e-6 * np.abs(mean), spread, np.inf).astype(np.float32)
