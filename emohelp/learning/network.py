"""A three-layer network: inputs, one layer of tanh units, and a softmax."""

from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_STRETCHES = 1 << 16


class Network(ClassifierMixin, BaseEstimator):
    """Minimises cross-entropy with Adam, weight decay and a rate that falls linearly to zero.

    It runs a fixed number of epochs, so no held-out data decides when to stop.

    Parameters
    ----------
    hidden : int
        The number of hidden units.
    epochs, batch, learning_rate, decay
        Passes over the data, rows to a step, Adam's first rate, and the weight decay.
    noise : float
        The standard deviation of Gaussian noise on the training inputs.
    seed : int

    Examples
    --------
    >>> points = np.random.default_rng(0).normal(0, 4, size=(200, 2))
    >>> Network().fit(points, points[:, 0] > 0).predict([[5, 0], [-5, 0]])
    array([ True, False])
    """

    learned = ("first_", "first_bias_", "second_", "second_bias_")

    def __init__(
        self,
        *,
        hidden: int = 62,
        epochs: int = 10,
        batch: int = 256,
        learning_rate: float = 0.004,
        decay: float = 1.0,
        noise: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.batch = batch
        self.learning_rate = learning_rate
        self.decay = decay
        self.noise = noise
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on centred inputs. ``losses_`` holds each epoch's cross-entropy."""
        inputs, labels = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(labels)
        self.classes_, targets = np.unique(labels, return_inverse=True)
        random = np.random.default_rng(self.seed)
        sizes = inputs.shape[1], self.hidden, len(self.classes_)
        self.first_ = random.standard_normal(sizes[:2], np.float32) * (0.5 / sizes[0] ** 0.5)
        self.second_ = random.standard_normal(sizes[1:], np.float32) * (0.5 / sizes[1] ** 0.5)
        self.first_bias_ = np.zeros(sizes[1], np.float32)
        self.second_bias_ = np.zeros(sizes[2], np.float32)
        weights = [self.first_, self.first_bias_, self.second_, self.second_bias_]
        moments = [np.zeros((2, weight.size), np.float32) for weight in weights]
        # A small training set gets smaller batches, so that it gets enough steps.
        batches = max(-(-len(inputs) // self.batch), min(12, len(inputs)))
        # Drawing new noise for each step would take longer than the step, so each reads a stretch.
        hiss = self.noise * random.standard_normal(self.batch * sizes[0] + _STRETCHES, np.float32)
        self.losses_ = np.zeros(self.epochs)
        step = 0
        for epoch in range(self.epochs):
            for rows in np.array_split(random.permutation(len(inputs)), batches):
                seen = inputs[rows]
                seen += hiss[random.integers(_STRETCHES) :][: seen.size].reshape(seen.shape)
                loss, gradients = self.gradients(seen, targets[rows])
                self.losses_[epoch] += loss / batches
                rate = self.learning_rate * (1 - step / (self.epochs * batches))
                step += 1
                for weight, gradient, moment in zip(weights, gradients, moments, strict=True):
                    shrink = 1 - rate * self.decay * (weight.ndim - 1)
                    _adam(weight.ravel(), gradient.ravel(), moment, rate, shrink, step)
        return self

    def gradients(self, inputs: np.ndarray, targets: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """The mean cross-entropy, and its gradient for each layer's weights and bias."""
        hidden, error = self._forward(inputs)
        truth = np.arange(len(inputs)), targets
        loss = -float(np.log(error[truth] + 1e-12).mean())
        error[truth] -= 1
        error /= len(inputs)
        back = (error @ self.second_.T) * (1 - hidden * hidden)
        return loss, [inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The posterior of each class in ``classes_``."""
        check_is_fitted(self)
        return self._forward(validate_data(self, X, reset=False))[1]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.tanh(inputs @ self.first_ + self.first_bias_)
        return hidden, softmax(hidden @ self.second_ + self.second_bias_, axis=1)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _adam(
    weight: np.ndarray,
    gradient: np.ndarray,
    moments: np.ndarray,
    rate: float,
    shrink: float,
    step: int,
) -> None:
    real = np.float32
    stride, keep = real(rate * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)), real(shrink)
    mean, square = moments[0], moments[1]
    for i in range(len(weight)):
        mean[i] += real(0.1) * (gradient[i] - mean[i])
        square[i] += real(0.01) * (gradient[i] * gradient[i] - square[i])
        weight[i] = keep * weight[i] - stride * mean[i] / (np.sqrt(square[i]) + real(1e-8))
