"""Ridge classification and regression, which choose their penalty on held-out speakers."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from emohelp.learning import linear
from emohelp.learning.calibration import balanced_weights, fit_sharpness, fit_trust, log_loss
from emohelp.learning.classifier import FLOATS, Classifier, group_numbers, moments
from emohelp.learning.least_squares import BLOCK, Rows, solutions


class Ridge(Classifier):
    """Least squares on the class indicators, with balanced classes.

    Features are standardised and squashed by ``tanh(z / 2)``, so that no outlier decides.

    Parameters
    ----------
    penalties : tuple of float
        Relative to a row's squared length. The one with the lowest log loss on held-out training
        speakers is used.
    emphasis : tuple of (int, float)
        The length and the weight of each run of features. By default all count the same.

    Examples
    --------
    >>> Ridge().fit([[0], [1], [8], [9]], ["low", "low", "high", "high"]).predict([[7]]).tolist()
    ['high']
    """

    learned: ClassVar[tuple[str, ...]] = ("mean_", "spread_", "weights_")

    def __init__(
        self,
        *,
        penalties: tuple[float, ...] = (0.03, 0.1, 0.3, 1.0),
        emphasis: tuple[tuple[int, float], ...] = (),
    ) -> None:
        self.penalties = penalties
        self.emphasis = emphasis

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        self.mean_, self.spread_ = moments(inputs)

        def squashed(rows: np.ndarray) -> np.ndarray:
            return linear.squash(inputs[rows], self.mean_, self.spread_)

        emphasis = self.weigh(squashed, targets, groups).astype(np.float32)
        self.weights_, held_out = fit_ridge(
            lambda rows: squashed(rows) * emphasis,
            targets,
            groups,
            self.penalties,
            self.importance(targets, groups),
        )
        self.weights_[:-1] *= emphasis[:, None]
        return held_out

    def weigh(self, rows: Rows, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """How much each feature counts."""
        counts, weights = zip(*self.emphasis or [(len(self.mean_), 1.0)], strict=True)
        return np.repeat(weights, counts)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return linear.outputs(inputs, self.mean_, self.spread_, self.weights_)


class WaryRidge(Ridge):
    """Ridge that is less sure of what it hears badly, and no surer of what is strange to it.

    Its last two inputs are the :func:`~emohelp.voice.conditions.conditions` of the speech. On held-out
    groups it learns how far they let its scores be trusted. Scores are also divided by the row's
    distance from the training mean. Neither changes a decision. With ``equal_groups``, each group
    counts the same whatever its size: for groups that are corpora.
    """

    learned = (*Ridge.learned, "trust_")

    def __init__(
        self,
        *,
        penalties: tuple[float, ...] = (0.1, 0.3, 1.0),
        emphasis: tuple[tuple[int, float], ...] = (),
        equal_groups: bool = False,
    ) -> None:
        self.penalties = penalties
        self.emphasis = emphasis
        self.equal_groups = equal_groups

    def importance(self, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return balanced_weights(targets + len(self.classes_) * groups * self.equal_groups)

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        held_out = super().learn(inputs, targets, groups)
        for first in range(0, len(inputs), BLOCK):
            squashed = linear.squash(inputs[first : first + BLOCK], self.mean_, self.spread_)
            held_out[first : first + BLOCK] /= linear.strangeness(squashed)[:, None]
        conditions = linear.squash(inputs[:, -2:], self.mean_[-2:], self.spread_[-2:])
        self.trust_ = fit_trust(held_out, targets, self.importance(targets, groups), conditions)
        return held_out * np.exp(conditions @ self.trust_)[:, None]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return linear.wary_outputs(inputs, self.mean_, self.spread_, self.weights_, self.trust_)


class LayerRidge(Ridge):
    """Ridge for the layers of an encoder, laid end to end, of which some are far better than others.

    The features are cut into ``runs`` equal runs. Each is weighted by the square of what it alone
    takes off the log loss on held-out training speakers, judged on at most 400 rows.
    """

    def __init__(self, *, penalties: tuple[float, ...] = (0.1, 0.3, 1.0), runs: int = 16) -> None:
        self.penalties = penalties
        self.runs = runs

    def weigh(self, rows: Rows, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        by_class = np.argsort(targets, kind="stable")
        some = by_class[np.linspace(0, len(targets) - 1, min(400, len(targets))).astype(int)]
        few = np.unique(targets[some], return_inverse=True)[1]
        sample, speakers = rows(some), group_numbers(groups[some], few)
        runs = np.array_split(sample, min(self.runs, sample.shape[1]), axis=1)
        losses = [
            _calibrated_loss(fit_ridge(run.__getitem__, few, speakers, (0.3,))[1], few)
            for run in runs
        ]
        gains = np.maximum(np.log(few.max() + 1) - np.array(losses), 1e-3)
        return np.repeat((gains / gains.max()) ** 2, [run.shape[1] for run in runs])


class RatingRidge(RegressorMixin, BaseEstimator):
    """Ridge regression for ratings, on features squashed as in :class:`Ridge`.

    Least squares pulls predictions towards the mean, which the concordance correlation punishes.
    So they are stretched until those of held-out training speakers spread as the ratings do.
    """

    learned = ("mean_", "spread_", "weights_")
    __metadata_request__fit = {"groups": True}

    def __init__(self, *, penalties: tuple[float, ...] = (0.1, 0.3, 1.0, 3.0)) -> None:
        self.penalties = penalties

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train. ``groups`` are the speakers."""
        inputs, ratings = validate_data(
            self, X, y, dtype=FLOATS, y_numeric=True, ensure_min_samples=2
        )
        self.mean_, self.spread_ = moments(inputs)
        centred = (ratings - ratings.mean())[:, None]
        fits = solutions(
            lambda rows: linear.squash(inputs[rows], self.mean_, self.spread_),
            centred,
            np.ones(len(ratings)),
            group_numbers(groups, ratings),
            self.penalties,
        )
        weights, held_out = min(fits, key=lambda fit: np.sum((fit[1] - centred) ** 2))
        # The limit keeps features that know nothing from being stretched into confident noise.
        self.weights_ = weights * min(centred.std() / (held_out.std() + 1e-12), 2)
        self.weights_[-1] += ratings.mean()
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Each row's rating."""
        check_is_fitted(self)
        inputs = validate_data(self, X, dtype=FLOATS, reset=False)
        return linear.outputs(inputs, self.mean_, self.spread_, self.weights_)[:, 0]


def fit_ridge(
    rows: Rows,
    targets: np.ndarray,
    groups: np.ndarray,
    penalties: tuple[float, ...],
    importance: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The best penalty's weights (features + 1, classes), and each row's held-out scores."""
    classes = targets.max() + 1
    importance = balanced_weights(targets) if importance is None else importance
    fits = list(
        solutions(rows, np.eye(classes)[targets] - 1 / classes, importance, groups, penalties)
    )
    if len(fits) == 1:
        return fits[0]
    return min(fits, key=lambda fit: _calibrated_loss(fit[1], targets, importance))


def _calibrated_loss(
    scores: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None
) -> float:
    return log_loss(fit_sharpness(scores, targets, weights) * scores, targets, weights)
