"""``gist``: Kalinli's system. A gist for each syllable, PCA, a network and Eq. 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from emohelp.attention import hearing, maps, syllables
from emohelp.attention.cochlea import FRAME_RATE
from emohelp.cache import digest, remember
from emohelp.errors import InputError, require_choice
from emohelp.features.clips import Clip, Piece
from emohelp.features.extractor import Extractor
from emohelp.learning.classifier import Classifier, inner_folds
from emohelp.learning.network import Network
from emohelp.learning.pca import principal_components

HIDDEN_SIZES = (31, 62, 124, 248)
LANDMARKS = ("labelled", "detected", "even")
EVEN_SPACING = 0.2
# The spread of the network's inputs. It lets the hidden units saturate within a few epochs.
INPUT_SPREAD = 8
# Of one recording, in training: five minutes of speech must not outweigh a hundred sentences.
MOST_WINDOWS = 50
PCA_VERSION = 1


class GistFeatures(Extractor):
    """For each recording, a matrix with the square root of the gist around each syllable.

    ``window`` is in seconds and ``grid`` is (frequency bands, time steps). ``landmarks`` is
    ``"labelled"`` (the corpus's syllables if it has them, or else the detector's), ``"detected"``
    or ``"even"`` (every 0.2 s). A matrix stays on disk until ``np.asarray`` asks for it.
    """

    version = 1
    reads_syllables = True

    def __init__(
        self,
        *,
        window: float = 1.0,
        grid: tuple[int, int] = (16, 10),
        channels: tuple[str, ...] = maps.FEATURES,
        landmarks: str = "labelled",
        front_end: str = "cochlea",
        compression: str = "square root",
        rate: int | None = None,
    ) -> None:
        self.window = window
        self.grid = grid
        self.channels = channels
        self.landmarks = landmarks
        self.front_end = front_end
        self.compression = compression
        self.rate = rate

    def dependencies(self) -> object:
        if not 0.16 <= self.window <= 4:
            raise InputError(f"invalid window {self.window}; choose from 0.16 to 4 seconds")
        for channel in self.channels:
            require_choice("channel", channel, maps.FEATURES)
        require_choice("landmarks", self.landmarks, LANDMARKS)
        require_choice("front end", self.front_end, hearing.FRONT_ENDS)
        require_choice("compression", self.compression, hearing.COMPRESSIONS)
        return None

    def describe(self, piece: Piece) -> np.ndarray:
        settings = self.window, self.front_end, self.compression
        scene = hearing.hear(piece.samples, *settings)
        if self.landmarks == "even":
            centres = np.arange(EVEN_SPACING / 2, scene.frames / FRAME_RATE, EVEN_SPACING)
        elif self.landmarks == "labelled" and piece.syllables:
            centres = np.mean(piece.syllables, axis=1)
        else:  # the detector knows the default scene alone
            usual = scene if settings == hearing.USUAL else hearing.hear(piece.samples)
            centres = syllables.shipped_detector().syllables(usual).mean(axis=1)
        gist = scene.gist(centres, window=self.window, grid=self.grid)
        wanted = np.resize(np.isin(maps.FEATURES, self.channels), gist.shape[1])
        gist = gist[:, wanted].reshape(len(centres), -1)
        return gist if self.compression == "none" else np.sqrt(gist)

    def combine(self, described: list[np.ndarray], seconds: list[float]) -> np.ndarray:
        return np.concatenate(described)

    def extract(self, key: str | None, clip: Clip) -> "Windows":
        windows = Windows(self, key, clip, digest(key, clip.key()))
        np.asarray(windows)  # fills the cache, and meets any bad recording now
        return windows

    def stack(self, rows: Sequence[Any]) -> np.ndarray:
        return np.fromiter(rows, object, len(rows))


@dataclass(frozen=True, eq=False)
class Windows:
    """One recording's gist matrix, read from the cache when needed, so that few are in memory."""

    extractor: GistFeatures
    extractor_key: str | None
    clip: Clip
    key: str

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(Extractor.extract(self.extractor, self.extractor_key, self.clip), dtype)


class GistNetwork(Classifier):
    """PCA that keeps ``variance``, a network on each window, and the mean posterior (Eq. 1).

    One network is trained for each of ``hidden`` and ``seeds``, on one PCA, and their posteriors
    are averaged, so no size has to be chosen. ``calibrate`` costs three more trainings.
    """

    dense = False
    learned = ("mean_", "axes_", "networks_")

    def __init__(
        self,
        *,
        hidden: tuple[int, ...] = HIDDEN_SIZES,
        seeds: tuple[int, ...] = (0,),
        variance: float = 0.9,
        calibrate: bool = False,
    ) -> None:
        self.hidden = hidden
        self.seeds = seeds
        self.variance = variance
        self.calibrate = calibrate

    def learn(self, inputs: Any, targets: np.ndarray, groups: np.ndarray) -> np.ndarray | None:
        pca = fit_pca(inputs, self.variance)
        self.mean_, self.axes_ = pca["mean"], INPUT_SPREAD * pca["axes"]
        projected, counts = self.project(inputs, MOST_WINDOWS)
        labels = np.repeat(targets, counts)
        self.networks_ = [
            Network(hidden=size, noise=INPUT_SPREAD / 2, seed=seed).fit(projected, labels)
            for seed in self.seeds
            for size in self.hidden
        ]
        if not self.calibrate:
            return None
        held_out = np.full((len(targets), len(self.classes_)), np.log(1e-3))
        inputs = np.fromiter(inputs, object, len(inputs))
        for train, test in inner_folds(groups, 3):
            inner = clone(self).set_params(calibrate=False).fit(inputs[train], targets[train])
            held_out[np.ix_(test, inner.classes_)] = inner.scores(inputs[test])
        return held_out

    def project(self, inputs: Any, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The principal components of all windows, and how many belong to each recording."""
        blocks, counts = [], list[int]()
        for first in range(0, len(inputs), 64):
            windows = [_thinned(item, most) for item in inputs[first : first + 64]]
            blocks.append((np.concatenate(windows) - self.mean_) @ self.axes_)
            counts += map(len, windows)
        return np.concatenate(blocks), np.array(counts)

    def posteriors(self, inputs: Any) -> np.ndarray:
        """Eq. 1's mean over syllables for each network: (seeds, sizes, recordings, classes)."""
        projected, counts = self.project(inputs)
        each = np.array([network.predict_proba(projected) for network in self.networks_])
        means = np.add.reduceat(each, np.cumsum(counts) - counts, axis=1) / counts[:, None]
        return means.reshape(len(self.seeds), len(self.hidden), len(counts), -1)

    def scores(self, inputs: Any) -> np.ndarray:
        return np.log(self.posteriors(inputs).mean(axis=(0, 1)) + 1e-9)

    def variants(self, inputs: Any) -> dict[str, np.ndarray]:
        found = {}
        for seed, sizes in zip(self.seeds, self.posteriors(inputs), strict=True):
            found[f"M=all seed={seed}"] = sizes.mean(axis=0)
            for size, posterior in zip(self.hidden, sizes, strict=True):
                found[f"M={size} seed={seed}"] = posterior
        return found


def fit_pca(inputs: Any, variance: float = 0.9) -> dict[str, np.ndarray]:
    """The principal components of recordings' windows, cached for every size and seed to share."""

    def blocks() -> Iterator[np.ndarray]:
        return (_thinned(item, MOST_WINDOWS) for item in inputs)

    rows = [item.key if isinstance(item, Windows) else digest(item) for item in inputs]
    key = digest(rows, MOST_WINDOWS, variance, PCA_VERSION)
    return remember("pca", key, lambda: principal_components(blocks, variance))


def _thinned(item: Any, most: int | None) -> np.ndarray:
    windows = np.asarray(item, np.float32)
    return windows[:: -(-len(windows) // most)] if most else windows


def as_matrix() -> FunctionTransformer:
    """For a classifier that takes one vector an utterance: the mean of its windows."""
    return FunctionTransformer(_mean_windows)


def _mean_windows(inputs: np.ndarray) -> np.ndarray:
    return np.array([np.mean(windows, axis=0) for windows in inputs])


def parts() -> tuple[GistFeatures, GistNetwork]:
    """The system's features and classifier."""
    return GistFeatures(), GistNetwork()
