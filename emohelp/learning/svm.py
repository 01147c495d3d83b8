"""Linear support vector machines on standardised features, with or without a ranking."""

import numba
import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from emohelp.errors import InputError
from emohelp.learning.classifier import Classifier, inner_folds, moments
from emohelp.learning.ranking import gain_ratio


class LinearSvm(Classifier):
    """A linear SVM on the features with the highest information gain ratio.

    Each class is set against the rest, and all classes weigh the same. The ranking is made on the
    training rows. The number kept is the largest that is not clearly worse than the best on
    held-out training speakers.
    Time grows in proportion to the rows, and the features are never copied whole.

    Parameters
    ----------
    sizes : tuple of int
        The numbers of features to try, in rising order. With none, all features are kept.
    cost : float
        The usual C times the number of features, so that one value suits any number.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 30))
    >>> y = np.where(X[:, 7] > 0, "anger", "neutral")
    >>> svm = LinearSvm(sizes=(1, 30)).fit(X, y, groups=np.arange(200) % 10)
    >>> svm.sizes[svm.chosen_]
    1
    """

    learned = ("mean_", "spread_", "weights_", "chosen_")

    def __init__(self, *, sizes: tuple[int, ...] = (), cost: float = 1.0) -> None:
        self.sizes = sizes
        self.cost = cost

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        if not 0 < self.cost < np.inf or any(size < 1 for size in self.sizes):
            raise InputError(
                f"invalid cost {self.cost} or sizes {self.sizes}; pass numbers above 0"
            )
        inputs = np.ascontiguousarray(inputs, np.float32)
        self.mean_, self.spread_ = moments(inputs)
        self.weights_ = self._fit_sizes(inputs, targets, np.arange(len(targets)))
        held_out = np.zeros((len(self.weights_), len(targets), len(self.classes_)))
        for train, test in inner_folds(groups, 3):
            weights = self._fit_sizes(inputs, targets, train)
            for rows in np.array_split(test, len(test) // 1000 + 1):
                held_out[:, rows] = self._apply(inputs[rows], weights)
        self.chosen_ = _largest_as_good(held_out.argmax(axis=2) == targets, targets)
        return held_out[self.chosen_]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self._apply(inputs, self.weights_[self.chosen_])

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        scores = self._apply(inputs, self.weights_)
        return {f"kept={size}": scores[index] for index, size in enumerate(self.sizes)}

    def _apply(self, inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return (inputs - self.mean_) / self.spread_ @ weights[..., :-1, :] + weights[..., -1:, :]

    def _fit_sizes(self, inputs: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Weights learned from some rows: (sizes, features + 1, classes), the bias being last."""
        count, classes = inputs.shape[1], len(self.classes_)
        ranked = np.arange(count)
        if self.sizes:
            ranked = np.argsort(-gain_ratio(inputs, targets, rows=rows), kind="stable")
        members = targets[rows, None] == ([1] if classes == 2 else np.arange(classes))
        signs = np.where(members, 1.0, -1.0)
        costs = self.cost * compute_sample_weight("balanced", targets[rows])
        random = np.random.RandomState(0)
        passes = np.clip(round(200 / np.cbrt(len(rows))), 8, 50)  # a longer pass achieves more
        visits = np.array([random.permutation(len(rows)) for _ in range(passes)])
        weights = np.zeros((len(self.sizes) or 1, count + 1, classes))
        for index, size in enumerate(self.sizes or [count]):
            kept = np.sort(ranked[:size])
            columns = inputs if len(kept) == count else inputs.take(kept, axis=1)
            scaling = self.mean_[kept], 1 / self.spread_[kept]
            found = _descend(columns, rows, *scaling, signs, costs / len(kept), visits).T
            weights[index, [*kept, count]] = np.hstack([-found, found]) if classes == 2 else found
        return weights


def _largest_as_good(right: np.ndarray, targets: np.ndarray) -> int:
    """The last of (sizes, rows) whose mean recall is within two standard errors of the best."""
    weights = compute_sample_weight("balanced", targets) / len(targets)
    losses = right[(right @ weights).round(9).argmax()].astype(float) - right
    gaps = losses @ weights
    errors = np.linalg.norm((losses - gaps[:, None]) * weights, axis=1)
    return int(np.flatnonzero(gaps <= 2 * errors + 1e-9)[-1])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _descend(
    inputs: np.ndarray,
    rows: np.ndarray,
    mean: np.ndarray,
    scale: np.ndarray,
    signs: np.ndarray,
    costs: np.ndarray,
    visits: np.ndarray,
) -> np.ndarray:
    """Minimise the hinge loss by dual coordinate descent (Hsieh and others, 2008).

    This is liblinear's method, without its sparse copy of the rows, which is four times their
    size. It makes a fixed number of passes, and averages the weights over the later half.
    """
    count, machines = inputs.shape[1], signs.shape[1]
    weights = np.zeros((machines, count + 1), np.float32)
    average = np.zeros(weights.shape)
    duals = np.zeros(signs.shape)
    constant = np.sqrt(1 + count / 10)  # large: a nearly free bias
    x = np.full(count + 1, constant, np.float32)
    for done, order in enumerate(visits):
        for i in order:
            row, norm = inputs[rows[i]], np.float32(constant**2)
            for j in range(count):
                x[j] = (row[j] - mean[j]) * scale[j]
                norm += x[j] * x[j]
            for k in range(machines):
                score = np.float32(0)
                for j in range(count + 1):
                    score += weights[k, j] * x[j]
                dual = min(costs[i], max(0.0, duals[i, k] + (1 - signs[i, k] * score) / norm))
                if dual != duals[i, k]:
                    step = np.float32((dual - duals[i, k]) * signs[i, k])
                    duals[i, k] = dual
                    for j in range(count + 1):
                        weights[k, j] += step * x[j]
        if done >= len(visits) // 2:
            average += weights
    average[:, -1] *= constant
    return average / (len(visits) - len(visits) // 2)
