"""What the classifiers share: speaker folds for their own choices, and calibrated scores."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from emohelp.errors import InputError
from emohelp.learning.calibration import balanced_weights, fit_sharpness

FLOATS = (np.float32, np.float64)


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass writes :meth:`learn` and :meth:`scores`, and gets calibrated probabilities.

    ``learned`` names the fitted attributes that a model file must hold. A classifier that is not
    ``dense`` takes texts or other objects, and not a matrix of numbers.
    """

    dense = True
    learned: ClassVar[tuple[str, ...]] = ()
    __metadata_request__fit = {"groups": True}

    def learn(
        self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray
    ) -> np.ndarray | None:
        """Fit to class numbers. Returns scores that each row got with its group held out."""
        raise NotImplementedError

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        """Evidence for each class, shaped (rows, classes)."""
        raise NotImplementedError

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Scores of other deciders that came at no cost with this one, for an evaluation to keep."""
        return {}

    def importance(self, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """How much each training row counts."""
        return balanced_weights(targets)

    def fit(self, X: np.ndarray, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train. ``groups`` are the speakers; without two, every fifth row stands in for one."""
        self.fit_held_out(X, y, groups)
        return self

    def fit_held_out(
        self, X: np.ndarray, y: ArrayLike, groups: ArrayLike | None = None
    ) -> np.ndarray | None:
        """Train, and return the calibrated held-out scores of the training rows."""
        if self.dense:
            X, y = validate_data(self, X, y, dtype=FLOATS)
            check_classification_targets(y)
        self.classes_, targets = np.unique(np.asarray(y).tolist(), return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("there is only one class; two are needed")
        groups = group_numbers(groups, targets)
        held_out, self.sharpness_ = self.learn(X, targets, groups), 1.0
        if held_out is None:
            return None
        self.sharpness_ = fit_sharpness(held_out, targets, self.importance(targets, groups))
        return held_out * self.sharpness_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The probability of each class in ``classes_``, if all were equally likely beforehand."""
        check_is_fitted(self)
        if self.dense:
            X = validate_data(self, X, dtype=FLOATS, reset=False)
        return softmax(self.sharpness_ * self.scores(X).astype(float), axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = self.dense
        return tags


def group_numbers(groups: ArrayLike | None, targets: np.ndarray) -> np.ndarray:
    """A number for each row's group. Without two groups, rows are dealt in order of target."""
    if groups is None or len(np.unique(groups)) < 2:
        return np.argsort(np.argsort(targets, kind="stable")) % 5
    return np.unique(groups, return_inverse=True)[1]


def inner_folds(groups: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Numbers of training and held-out rows that share no group, in at most ``count`` folds."""
    return GroupKFold(min(count, len(np.unique(groups)))).split(groups, groups=groups)


def moments(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation. A constant column is scaled to nothing."""
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    centred = (features[first : first + 2000] - mean for first in range(0, len(features), 2000))
    spread = np.sqrt(sum(np.einsum("ij,ij->j", block, block) for block in centred) / len(features))
    return mean, np.where(spread > 1e-6 * np.abs(mean), spread, np.inf).astype(np.float32)
