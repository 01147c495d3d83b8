"""Ridge classification, which can leave each speaker out without training again."""

import numpy as np

from emohelp.learning.calibration import balanced_weights, fit_sharpness, log_loss
from emohelp.learning.classifier import Classifier, moments


class Ridge(Classifier):
    """Least squares on the class indicators, with balanced classes.

    Features are standardised and squashed by ``tanh(z / 2)``, so that no outlier decides. Of
    ``penalties``, which are relative to a row's squared length, the one with the lowest log loss on
    held-out training speakers is used. ``emphasis`` holds (count, weight) for runs of features.
    """

    def __init__(
        self,
        *,
        penalties: tuple[float, ...] = (0.03, 0.1, 0.3, 1.0),
        emphasis: tuple[tuple[int, float], ...] = (),
    ) -> None:
        self.penalties = penalties
        self.emphasis = emphasis

    def learn(self, inputs: np.ndarray, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        self.mean_, self.spread_ = moments(inputs)
        squashed = self._squash(inputs)
        emphasis = self.weigh(squashed, targets, speakers)
        squashed *= emphasis
        self.weights_, held_out = fit_ridge(squashed, targets, speakers, self.penalties)
        self.weights_[:-1] *= emphasis[:, None]
        return held_out

    def weigh(self, inputs: np.ndarray, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        """How much each feature counts."""
        counts, weights = zip(*self.emphasis or [(inputs.shape[1], 1.0)], strict=True)
        return np.repeat(weights, counts)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self._squash(inputs) @ self.weights_[:-1] + self.weights_[-1]

    def _squash(self, inputs: np.ndarray) -> np.ndarray:
        scaled = np.asarray(inputs, np.float32) - self.mean_
        scaled /= 2 * self.spread_
        return np.tanh(scaled, out=scaled)


class LayerRidge(Ridge):
    """Ridge for the layers of an encoder, laid end to end, of which some are far better than others.

    The features are cut into ``runs`` equal runs. Each is weighted by the square of what it alone
    takes off the log loss on held-out training speakers, judged on at most 400 rows.
    """

    def __init__(self, *, penalties: tuple[float, ...] = (0.1, 0.3, 1.0), runs: int = 16) -> None:
        self.penalties = penalties
        self.runs = runs

    def weigh(self, inputs: np.ndarray, targets: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        by_class = np.argsort(targets, kind="stable")
        rows = by_class[np.linspace(0, len(targets) - 1, min(400, len(targets))).astype(int)]
        few = np.unique(targets[rows], return_inverse=True)[1]
        runs = np.array_split(inputs[rows], self.runs, axis=1)
        losses = [
            _calibrated_loss(fit_ridge(run, few, speakers[rows], (0.3,))[1], few) for run in runs
        ]
        gains = np.maximum(np.log(few.max() + 1) - np.array(losses), 1e-3)
        return np.repeat((gains / gains.max()) ** 2, [run.shape[1] for run in runs])


def fit_ridge(
    inputs: np.ndarray,
    targets: np.ndarray,
    speakers: np.ndarray,
    penalties: tuple[float, ...],
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (features + 1, classes), the last being the bias, and each row's held-out scores.

    With the hat matrix H, leaving out a speaker's rows g turns their residuals r into
    ``(I - H[g, g])^-1 r``. One eigendecomposition serves all speakers and penalties.
    """
    root = np.sqrt(balanced_weights(targets))[:, None].astype(np.float32)
    constant = np.linalg.norm(inputs) / np.sqrt(len(inputs)) + 1e-6  # large: a nearly free bias
    design = np.hstack([inputs, np.full((len(inputs), 1), constant, np.float32)])
    design *= root
    classes = targets.max() + 1
    wanted = (np.eye(classes)[targets] - 1 / classes) * root
    values, vectors = _spectrum(design)
    along = vectors.T @ wanted
    shrinks = values / (values + np.array(penalties)[:, None] * constant**2)
    held_out = wanted - vectors @ (shrinks[:, :, None] * along)  # residuals, for each penalty
    for speaker in np.unique(speakers):
        rows = speakers == speaker
        hats = (vectors[rows] * shrinks[:, None, :]) @ vectors[rows].T
        held_out[:, rows] = np.linalg.solve(np.eye(rows.sum()) - hats, held_out[:, rows])
    held_out = (wanted - held_out) / root
    best = np.argmin([_calibrated_loss(scores, targets) for scores in held_out])
    duals = vectors @ (along / (values + penalties[best] * constant**2)[:, None])
    weights = design.T @ duals.astype(np.float32)
    weights[-1] *= constant
    return weights, held_out[best]


def _calibrated_loss(scores: np.ndarray, targets: np.ndarray) -> float:
    return log_loss(fit_sharpness(scores, targets) * scores, targets)


def _spectrum(design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and vectors of ``design @ design.T``, through the smaller of its two products."""
    if len(design) <= design.shape[1]:
        values, vectors = np.linalg.eigh((design @ design.T).astype(float))
        return np.maximum(values, 0), vectors
    values, right = np.linalg.eigh((design.T @ design).astype(float))
    real = values > 1e-7 * values[-1]
    return values[real], design @ (right[:, real] / np.sqrt(values[real]))
