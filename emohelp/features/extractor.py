"""The base of all extractors: a scikit-learn transformer that is parallel and cached."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from emohelp.cache import digest, remember
from emohelp.errors import BatchError, InputError, UnavailableError
from emohelp.features.clips import Clip, Piece, Recordings, as_clips
from emohelp.learning.classifier import moments
from emohelp.parallel import run_all


class Extractor(TransformerMixin, BaseEstimator):
    """Turns recordings into features, and learns nothing from them.

    Recordings are a table, a list of paths, or a list of arrays at ``rate`` Hz. A subclass writes
    :meth:`describe`. Its features are cached only if it states a ``version`` of its own, which must
    rise whenever they change.

    Parameters
    ----------
    rate : int, optional
        The sample rate of arrays. Files state their own.

    Examples
    --------
    >>> class Peak(Extractor):
    ...     def describe(self, piece):
    ...         return np.abs(piece.samples).max(keepdims=True)
    >>> Peak().describe(Piece(np.array([0.1, -0.5])))
    array([0.5])
    """

    version: ClassVar[int | None] = None
    trimmed = True
    reads_syllables = False
    reads_text = False
    holds_gil = True

    def __init__(self, *, rate: int | None = None) -> None:
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        """The features of one stretch of speech."""
        raise NotImplementedError

    def combine(self, described: list[np.ndarray], seconds: list[float]) -> np.ndarray:
        """The features of a recording, from those of its stretches and their lengths."""
        return np.average(described, axis=0, weights=seconds).astype(np.float32)

    def dependencies(self) -> object:
        """Check the settings, and name what else the features depend on, such as a model."""
        return None

    def pinned(self) -> dict[str, object]:
        """Settings that a model file must fix, since they would otherwise follow a download."""
        return {}

    def fit(self, X: Recordings, y: object = None) -> Self:
        """Nothing to learn."""
        return self

    def transform(self, X: Recordings) -> np.ndarray:
        """One row a recording. If any is unusable, the error lists them all."""
        rows = self.attempt(X)
        if problems := [str(row) for row in rows if isinstance(row, InputError)]:
            raise BatchError(problems)
        return self.stack(rows)

    def attempt(self, recordings: Recordings) -> list[Any]:
        """For each recording its features, or the :class:`InputError` that says why not."""
        work = partial(self._attempt, self.key())
        clips = as_clips(recordings, self.rate)
        return run_all(work, clips, type(self).__name__, holds_gil=self.holds_gil)

    def stack(self, rows: Sequence[Any]) -> np.ndarray:
        """The usable results of :meth:`attempt`, as the classifier takes them."""
        if len(sizes := sorted({np.size(row) for row in rows})) > 1:
            raise InputError(
                f"the features have from {sizes[0]} to {sizes[-1]} values; return as many for "
                "each recording, for instance as means over time"
            )
        return np.stack(rows)

    def adapted(self, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The features with each group standardised on its own rows."""
        if values.ndim != 2:
            raise InputError(f"{type(self).__name__} has no single vector, so it cannot adapt")
        for group in np.unique(groups):
            mean, spread = moments(values[groups == group])
            values[groups == group] = (values[groups == group] - mean) / spread
        return values

    def key(self) -> str | None:
        """What the cache knows these features by. A class with no version of its own has none."""
        dependencies = self.dependencies()
        if vars(type(self)).get("version") is None:
            return None
        settings = sorted(item for item in self.get_params().items() if item[0] != "rate")
        return digest(type(self).__qualname__, self.version, settings, dependencies)

    def extract(self, key: str | None, clip: Clip) -> Any:
        """The features of one clip, from the cache if the same speech was described before."""
        pieces = cache(partial(clip.pieces, trimmed=self.trimmed))
        heard = fingerprint(clip, self.trimmed, pieces)

        def compute() -> dict[str, np.ndarray]:
            seconds = [piece.end - piece.start for piece in pieces()]
            values = self.combine([self.describe(piece) for piece in pieces()], seconds)
            if values.dtype.kind == "f" and not np.isfinite(values).all():
                raise InputError(f"{clip.name}: its features hold NaN or infinity")
            return {"values": values}

        if key is None:
            return compute()["values"]
        syllables = clip.syllables and clip.key() if self.reads_syllables else None
        return remember("features", digest(heard, syllables, key), compute)["values"]

    def recall(self, key: str | None, piece: Piece) -> np.ndarray:
        """:meth:`describe` through the cache, where a stretch is a clip of that stretch alone."""
        if key is None or self.reads_syllables or self.reads_text:
            return self.describe(piece)
        entry = digest(digest(piece.samples), None, key)
        return remember("features", entry, lambda: {"values": self.describe(piece)})["values"]

    def _attempt(self, key: str | None, clip: Clip) -> Any:
        try:
            return self.extract(key, clip)
        except UnavailableError:
            raise
        except InputError as error:
            return error

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


def fingerprint(
    clip: Clip, trimmed: bool = True, pieces: Callable[[], list[Piece]] | None = None
) -> str:
    """A key for the decoded speech, whatever the file's name, container or tags."""
    pieces = pieces or partial(clip.pieces, trimmed=trimmed)

    def compute() -> dict[str, str]:
        return {"key": digest(*(piece.samples for piece in pieces()))}

    return str(remember("fingerprints", digest(clip.key(), trimmed), compute)["key"])
