"""Train the syllable detector on utterances with labelled boundaries."""

from collections.abc import Sequence

import numpy as np

from emohelp.attention.cochlea import FRAME_RATE
from emohelp.attention.syllables import Detector, boundary_scores, pick_boundaries
from emohelp.learning.network import Network


def train_detector(features: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> Detector:
    """Fit the network and its threshold to each utterance's frame features and boundary times."""
    # Neighbouring frames are nearly alike, so every second one is enough.
    inputs = np.concatenate([rows[::2] for rows in features])
    near = np.concatenate(
        [
            np.abs(np.arange(0, len(rows), 2)[:, None] - truth * FRAME_RATE).min(axis=1) <= 2.5
            for rows, truth in zip(features, truths, strict=True)
        ]
    )
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    inputs -= mean
    inputs /= spread
    network = Network(hidden=64, epochs=10, learning_rate=0.004, decay=0.2).fit(inputs, near)
    first = network.first_ / spread[:, None]
    layers = (
        first,
        network.first_bias_ - mean @ first,
        network.second_[:, 1] - network.second_[:, 0],
        network.second_bias_[1] - network.second_bias_[0],
    )
    evidence = list(map(Detector(*layers, threshold=0).probabilities, features))
    return Detector(*layers, threshold=best_threshold(evidence, truths))


def best_threshold(evidence: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> float:
    """The threshold on evidence that gives the highest boundary F on these utterances."""

    def f_measure(threshold: float) -> float:
        found = [pick_boundaries(curve, threshold) for curve in evidence]
        return boundary_scores(truths, found)["F"]

    return max((0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5), key=f_measure)
