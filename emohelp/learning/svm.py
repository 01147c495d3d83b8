"""Linear support vector machines on standardised features, with or without a ranking."""

import numpy as np
from sklearn.svm import SVC

from emohelp.learning.calibration import balanced_weights
from emohelp.learning.classifier import Classifier, inner_folds, moments
from emohelp.learning.ranking import gain_ratio

_LARGEST_KERNEL = 8000


def fit_svm(inputs: np.ndarray, targets: np.ndarray, classes: int, cost: float) -> np.ndarray:
    """Weights of each class against the rest, shaped (features + 1, classes); the last is the bias.

    ``cost`` is the usual C times the number of features, so that one value suits any number.
    """
    inputs = inputs.astype(np.float64)
    # With far more features than rows, the rows' dot products are the cheaper input.
    kernel = len(inputs) <= _LARGEST_KERNEL
    given = inputs @ inputs.T if kernel else inputs
    weights = np.zeros((inputs.shape[1] + 1, classes))
    for target in [1] if classes == 2 else range(classes):
        members = targets == target
        if members.all() or not members.any():  # an inner fold may lack a class
            weights[-1, target] = 1 if members.any() else -1
            continue
        svm = SVC(kernel="precomputed" if kernel else "linear", C=cost / inputs.shape[1])
        svm.fit(given, members, sample_weight=balanced_weights(targets))
        weights[:, target] = [*svm.dual_coef_[0] @ inputs[svm.support_], *svm.intercept_]
    if classes == 2:
        weights[:, 0] = -weights[:, 1]
    return weights


class LinearSvm(Classifier):
    """A linear SVM on the features with the highest information gain ratio.

    The ranking is made on the training rows, and the number kept is the one of ``sizes`` that does
    best on held-out training speakers. With no ``sizes``, all features are kept.
    """

    learned = ("mean_", "spread_", "weights_", "chosen_")

    def __init__(self, *, sizes: tuple[int, ...] = (), cost: float = 1.0) -> None:
        self.sizes = sizes
        self.cost = cost

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        self.mean_, self.spread_, self.weights_ = self._fit_sizes(inputs, targets)
        held_out = np.zeros((len(self.weights_), len(targets), len(self.classes_)))
        for train, test in inner_folds(groups, 3):
            held_out[:, test] = _apply(
                inputs[test], *self._fit_sizes(inputs[train], targets[train])
            )
        recalls = (held_out.argmax(axis=2) == targets) @ balanced_weights(targets)
        self.chosen_ = len(recalls) - 1 - int(recalls.round(6)[::-1].argmax())  # ties: the larger
        return held_out[self.chosen_]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return _apply(inputs, self.mean_, self.spread_, self.weights_[self.chosen_])

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        scores = _apply(inputs, self.mean_, self.spread_, self.weights_)
        return {f"kept={size}": scores[index] for index, size in enumerate(self.sizes)}

    def _fit_sizes(self, inputs: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, ...]:
        mean, spread = moments(inputs)
        standardised, count = (inputs - mean) / spread, inputs.shape[1]
        order = np.arange(count)
        if self.sizes:
            order = np.argsort(-gain_ratio(inputs, targets), kind="stable")
        weights = np.zeros((len(self.sizes) or 1, count + 1, len(self.classes_)))
        for index, size in enumerate(self.sizes or [count]):
            kept = order[:size]
            weights[index, [*kept, count]] = fit_svm(
                standardised[:, kept], targets, len(self.classes_), self.cost
            )
        return mean, spread, weights


def _apply(
    inputs: np.ndarray, mean: np.ndarray, spread: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    return (inputs - mean) / spread @ weights[..., :-1, :] + weights[..., -1:, :]
