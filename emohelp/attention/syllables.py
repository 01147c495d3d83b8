"""Syllable boundaries from the gist of a short window, and a baseline from the envelope."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from emohelp.attention.cochlea import FRAME_RATE
from emohelp.attention.gist import Scene
from emohelp.storage import read_arrays

WEIGHTS = Path(__file__).with_name("syllable_detector.npz")
WINDOW = 0.24
TOLERANCE = 0.05
SHORTEST = 6  # frames


def frame_features(scene: Scene) -> np.ndarray:
    """For every frame, the gist of 240 ms of the finest maps and of the intensity image."""
    times = np.arange(scene.frames) / FRAME_RATE
    # The maps are magnitudes. The image tells an onset from an offset.
    parts = [
        scene.gist(times, window=WINDOW, grid=(8, 8), of=[scene.maps[2, 5]]),
        scene.gist(times, window=WINDOW, grid=(16, 16), of=[scene.image[None]]),
    ]
    return np.hstack([part.reshape(scene.frames, -1) for part in parts])


@dataclass(frozen=True)
class Detector:
    """A network with one hidden layer that gives each frame a boundary probability."""

    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    threshold: float

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """The boundary probability of each row of :func:`frame_features`, lightly smoothed."""
        logits = np.tanh(features @ self.first + self.first_bias) @ self.second + self.second_bias
        return smooth(0.5 + 0.5 * np.tanh(logits / 2), 3)

    def boundaries(self, features: np.ndarray) -> np.ndarray:
        """Boundary times in seconds, with the utterance's two ends."""
        return pick_boundaries(self.probabilities(features), self.threshold)

    def syllables(self, scene: Scene) -> np.ndarray:
        """Start and end in seconds, shaped (syllables, 2). Pauses are left out."""
        return between(self.boundaries(frame_features(scene)), level(scene))


@cache
def shipped_detector() -> Detector:
    """The detector trained on all of EMO-DB's syllable labels."""
    stored = read_arrays(WEIGHTS)
    return Detector(threshold=float(stored.pop("threshold")), **stored)


def level(scene: Scene) -> np.ndarray:
    """Each frame's mean over the vowels' band, about 290 to 2900 Hz."""
    return scene.speech[:, 16:96].mean(axis=1)


def between(boundaries: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The spans between boundaries that hold sound. The loudest always does."""
    peaks = np.maximum.reduceat(levels, np.round(boundaries[:-1] * FRAME_RATE).astype(int))
    return np.column_stack([boundaries[:-1], boundaries[1:]])[peaks >= 0.2 * peaks.max()]


def pick_boundaries(evidence: np.ndarray, threshold: float) -> np.ndarray:
    """Times of both ends, and of the peaks above a threshold that top all within 60 ms."""
    padded = np.pad(evidence, SHORTEST, constant_values=np.inf)
    nearby = np.lib.stride_tricks.sliding_window_view(padded, 2 * SHORTEST + 1)
    peaks = np.flatnonzero((nearby.argmax(axis=1) == SHORTEST) & (evidence > threshold))
    return np.concatenate([[0], peaks, [len(evidence)]]) / FRAME_RATE


def envelope_dips(scene: Scene) -> np.ndarray:
    """The baseline's evidence: how far each frame lies under the envelope's peaks either side."""
    envelope = smooth(level(scene), 7)
    reach = 20
    sides = np.lib.stride_tricks.sliding_window_view(np.pad(envelope, reach), reach + 1).max(axis=1)
    return (np.minimum(sides[:-reach], sides[reach:]) - envelope) / envelope.max()


def boundary_scores(truths: Sequence[np.ndarray], found: Sequence[np.ndarray]) -> dict[str, float]:
    """Precision, recall and F within 50 ms, over utterances. A boundary is matched only once."""
    hits = sum(map(_matches, truths, found))
    labelled, detected = sum(map(len, truths)), sum(map(len, found))
    return {
        "precision": hits / detected,
        "recall": hits / labelled,
        "F": 2 * hits / (labelled + detected),
    }


def smooth(values: np.ndarray, width: int) -> np.ndarray:
    """A Hann-weighted moving average over an odd number of frames."""
    window = np.hanning(width + 2)[1:-1]
    return np.convolve(values, window / window.sum())[width // 2 : width // 2 + len(values)]


def _matches(truth: np.ndarray, found: np.ndarray) -> int:
    hits = position = 0
    for time in truth:
        position = max(position, int(np.searchsorted(found, time - TOLERANCE - 1e-9)))
        if position < len(found) and found[position] <= time + TOLERANCE + 1e-9:
            hits, position = hits + 1, position + 1
    return hits
