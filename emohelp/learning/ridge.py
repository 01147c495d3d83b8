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
        self.weights_, held_out = fit_ridge(self._squash(inputs), targets, speakers, self.penalties)
        return held_out

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return self._squash(inputs) @ self.weights_[:-1] + self.weights_[-1]

    def _squash(self, inputs: np.ndarray) -> np.ndarray:
        scaled = np.asarray(inputs, np.float32) - self.mean_
        scaled /= 2 * self.spread_
        np.tanh(scaled, out=scaled)
        if self.emphasis:
            counts, weights = zip(*self.emphasis, strict=True)
            scaled *= np.repeat(np.array(weights, np.float32), counts)
        return scaled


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
    best = np.argmin([log_loss(fit_sharpness(s, targets) * s, targets) for s in held_out])
    duals = vectors @ (along / (values + penalties[best] * constant**2)[:, None])
    weights = design.T @ duals.astype(np.float32)
    weights[-1] *= constant
    return weights, held_out[best]


def _spectrum(design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and vectors of ``design @ design.T``, through the smaller of its two products."""
    if len(design) <= design.shape[1]:
        values, vectors = np.linalg.eigh((design @ design.T).astype(float))
        return np.maximum(values, 0), vectors
    values, right = np.linalg.eigh((design.T @ design).astype(float))
    real = values > 1e-7 * values[-1]
    return values[real], design @ (right[:, real] / np.sqrt(values[real]))
