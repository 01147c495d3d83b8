"""``gist``: Kalinli's system. A gist for each syllable, PCA, a network and Eq. 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from emohelp.attention import hearing, maps, syllables
from emohelp.attention.cochlea import FRAME_RATE
from emohelp.attention.gist import Scene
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
# Neighbouring windows overlap by about 80 %, so the PCA loses little by taking their means.
PCA_ROWS = 1200
BYTES_IN_MEMORY = 200_000_000


@dataclass(frozen=True, eq=False)
class Windows:
    """One recording's gist matrix, which is read only when ``np.asarray`` asks for it."""

    read: Callable[[], np.ndarray]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.read(), dtype, copy=copy)


class GistFeatures(Extractor):
    """For each recording, a matrix with the square root of the gist around each syllable.

    Past the first 200 MB, a matrix stays on disk until ``np.asarray`` asks for it.

    Parameters
    ----------
    window : float
        Seconds around each landmark.
    grid : tuple of int
        Frequency bands and time steps.
    channels : tuple of str
        Which of the five features to use.
    landmarks : {"labelled", "detected", "even"}
        The corpus's syllables if it has them, or else the detector's; always the detector's; or a
        window every 0.2 s.
    front_end : {"cochlea", "mel"}
    compression : {"square root", "cube root", "log", "none"}
    steadied : bool
        Weaken what the microphone and the room add: see :func:`emohelp.attention.hearing.steady`.
        Each map is then divided by its mean too.
    rate : int, optional
        The sample rate of recordings that are given as arrays.

    Examples
    --------
    >>> second = 0.05 * np.random.default_rng(0).normal(size=16_000)
    >>> GistFeatures(landmarks="even").describe(Piece(second)).shape
    (5, 4000)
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
        steadied: bool = True,
        rate: int | None = None,
    ) -> None:
        self.window = window
        self.grid = grid
        self.channels = channels
        self.landmarks = landmarks
        self.front_end = front_end
        self.compression = compression
        self.steadied = steadied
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
        spectrogram = hearing.FRONT_ENDS[self.front_end](piece.samples)
        if self.steadied:
            image = hearing.steady(spectrogram, compression=self.compression)
        else:
            image = hearing.COMPRESSIONS[self.compression](spectrogram)
        centres = self._centres(piece, spectrogram)
        gist = Scene(image, window=self.window).gist(centres, window=self.window, grid=self.grid)
        gist = gist[:, np.resize(np.isin(maps.FEATURES, self.channels), gist.shape[1])]
        if self.compression != "none":
            gist = np.sqrt(gist)
        if self.steadied:
            gist /= gist.mean(axis=(0, 2, 3), keepdims=True) + 1e-12
        return gist.reshape(len(centres), -1)

    def _centres(self, piece: Piece, spectrogram: np.ndarray) -> np.ndarray:
        if self.landmarks == "even":
            return np.arange(EVEN_SPACING / 2, len(spectrogram) / FRAME_RATE, EVEN_SPACING)
        if self.landmarks == "labelled" and piece.syllables:
            return np.mean(piece.syllables, axis=1)
        # The detector knows the usual scene alone.
        reusable = self.front_end == "cochlea"
        usual = Scene(np.sqrt(spectrogram)) if reusable else hearing.hear(piece.samples)
        return syllables.shipped_detector().syllables(usual).mean(axis=1)

    def combine(self, described: list[np.ndarray], seconds: list[float]) -> np.ndarray:
        return np.concatenate(described)

    def extract(self, key: str | None, clip: Clip) -> ArrayLike:
        read = partial(Extractor.extract, self, key, clip)
        values = read()  # fills the cache, and meets any bad recording now
        return values if key is None else Windows(read)

    def stack(self, rows: Sequence[ArrayLike]) -> np.ndarray:
        stacked, room = np.fromiter(rows, object, len(rows)), BYTES_IN_MEMORY
        for number, row in enumerate(rows):
            stacked[number] = np.asarray(row)
            if (room := room - stacked[number].nbytes) < 0:
                break
        return stacked

    def adapted(self, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The windows of each group, standardised on that group's own windows."""
        moments = {}
        for group in np.unique(groups):
            count, sums = 0, np.zeros((2, 1))
            for windows in map(_thinned, values[groups == group]):
                count += len(windows)
                sums = sums + np.sum([windows, windows**2], axis=1, dtype=float)
            mean, square = sums / count
            spread = np.sqrt(np.maximum(square - mean**2, 0))
            moments[group] = np.array([mean, spread + 0.01 * spread.mean() + 1e-6], np.float32)
        pairs = zip(values, groups, strict=True)
        return self.stack([Windows(partial(_standardised, v, *moments[g])) for v, g in pairs])


class GistNetwork(Classifier):
    """PCA, a network on each window, and the mean posterior over a recording's windows (Eq. 1).

    One network is trained for each size and seed, on one PCA, and their posteriors are averaged, so
    no size has to be chosen. Classes weigh the same in training, and so do a class's recordings.

    Parameters
    ----------
    hidden : tuple of int
        The networks' numbers of hidden units.
    seeds : tuple of int
    variance : float
        The share of the variance that the PCA keeps.
    components : int
        A limit on its number of components, which holds even if they keep less.
    calibrate : bool
        Calibrate the probabilities on held-out speakers, for three more trainings.

    Examples
    --------
    >>> noise = np.random.default_rng(0).normal(size=(20, 8, 6))  # recordings, windows, values
    >>> labels = np.arange(20) % 2
    >>> recordings = noise + 3 * labels[:, None, None]
    >>> GistNetwork(hidden=(8,)).fit(recordings[:16], labels[:16]).predict(recordings[16:])
    array([0, 1, 0, 1])
    """

    dense = False
    learned = ("mean_", "axes_", "networks_")

    def __init__(
        self,
        *,
        hidden: tuple[int, ...] = HIDDEN_SIZES,
        seeds: tuple[int, ...] = (0,),
        variance: float = 0.9,
        components: int = 240,
        calibrate: bool = False,
    ) -> None:
        self.hidden = hidden
        self.seeds = seeds
        self.variance = variance
        self.components = components
        self.calibrate = calibrate

    def learn(
        self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray
    ) -> np.ndarray | None:
        rows = pooled_windows(inputs)
        pca = principal_components(rows, variance=self.variance, most=self.components)
        self.mean_, self.axes_ = pca.mean, INPUT_SPREAD * pca.axes
        projected, counts = self.project(inputs, most=MOST_WINDOWS)
        drawn = balanced_rows(targets, counts)
        projected, labels = projected[drawn], np.repeat(targets, counts)[drawn]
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
            if len(np.unique(targets[train])) > 1:
                inner = clone(self).set_params(calibrate=False).fit(inputs[train], targets[train])
                held_out[np.ix_(test, inner.classes_)] = inner.scores(inputs[test])
        return held_out

    def project(
        self, inputs: np.ndarray, *, most: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The principal components of all windows, and how many belong to each recording."""
        blocks, counts = [], list[int]()
        for first in range(0, len(inputs), 64):
            windows = [_thinned(item, most) for item in inputs[first : first + 64]]
            blocks.append(np.concatenate(windows) @ self.axes_)
            counts += map(len, windows)
        return np.concatenate(blocks) - self.mean_ @ self.axes_, np.array(counts)

    def posteriors(self, inputs: np.ndarray) -> np.ndarray:
        """Eq. 1's mean over syllables for each network: (seeds, sizes, recordings, classes)."""
        projected, counts = self.project(inputs)
        each = np.array([network.predict_proba(projected) for network in self.networks_])
        means = np.add.reduceat(each, np.cumsum(counts) - counts, axis=1) / counts[:, None]
        return means.reshape(len(self.seeds), len(self.hidden), len(counts), -1)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return np.log(self.posteriors(inputs).mean(axis=(0, 1)) + 1e-9)

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        found = {}
        for seed, sizes in zip(self.seeds, self.posteriors(inputs), strict=True):
            found[f"M=all seed={seed}"] = sizes.mean(axis=0)
            for size, posterior in zip(self.hidden, sizes, strict=True):
                found[f"M={size} seed={seed}"] = posterior
        return found


def pooled_windows(recordings: np.ndarray, *, size: int = PCA_ROWS) -> np.ndarray:
    """At most ``size`` rows for the PCA: means of runs of windows, equally many of each recording."""
    random, runs = np.random.default_rng(0), max(2, size // len(recordings))
    chosen = (_thinned(recordings[n]) for n in random.permutation(len(recordings))[:size])
    means = np.array([r.mean(axis=0) for w in chosen for r in np.array_split(w, min(runs, len(w)))])
    return means[random.permutation(len(means))[:size]]


def balanced_rows(labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Numbers of windows, some repeated and some left out, that give each class an equal share.

    Recordings have ``labels``, and ``counts`` windows each. A long one weighs as a short one does.
    """
    _, targets, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    weights = np.cumsum(np.repeat(1 / (sizes[targets] * counts), counts))
    return np.searchsorted(weights / weights[-1], (np.arange(len(weights)) + 0.5) / len(weights))


def _thinned(item: ArrayLike, most: int | None = MOST_WINDOWS) -> np.ndarray:
    windows = np.asarray(item, np.float32)
    return windows[:: -(-len(windows) // most)] if most else windows


def _standardised(item: ArrayLike, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return (np.asarray(item) - mean) / spread


def as_matrix() -> FunctionTransformer:
    """For a classifier that takes one vector an utterance: the mean of its windows."""
    return FunctionTransformer(_mean_windows)


def _mean_windows(inputs: np.ndarray) -> np.ndarray:
    return np.array([np.mean(windows, axis=0) for windows in inputs])


def parts() -> tuple[GistFeatures, GistNetwork]:
    """The system's features and classifier."""
    return GistFeatures(), GistNetwork()
