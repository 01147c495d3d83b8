"""The base of all extractors: a scikit-learn transformer that is parallel and cached."""

import inspect
from functools import cache, partial
from textwrap import dedent
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from emohelp.cache import code_version, digest, logic, remember
from emohelp.errors import BatchError, InputError, UnavailableError
from emohelp.features.clips import Clip, Piece, as_clips
from emohelp.parallel import run_all


class Extractor(TransformerMixin, BaseEstimator):
    """Turns recordings into features, and learns nothing from them.

    Recordings are a corpus table, or a list of paths, or a list of arrays at ``rate`` Hz.
    A subclass writes :meth:`describe`, and names the code that it calls in ``sources``.
    """

    sources: tuple[str, ...] = ()
    trimmed = True
    reads_syllables = False

    def __init__(self, *, rate: int | None = None) -> None:
        self.rate = rate

    def describe(self, piece: Piece) -> np.ndarray:
        """The features of one piece of speech."""
        raise NotImplementedError

    def combine(self, described: list[np.ndarray]) -> np.ndarray:
        """The features of a long recording, from those of its equal pieces."""
        return np.mean(described, axis=0)

    def dependencies(self) -> object:
        """What else the features depend on, such as a library's version or a model's weights."""
        return None

    def fit(self, recordings: Any, labels: Any = None) -> Self:
        """Nothing to learn."""
        return self

    def transform(self, recordings: Any) -> np.ndarray:
        """One row a recording. If any is unusable, the error lists them all."""
        rows = self.attempt(recordings)
        if problems := [str(row) for row in rows if isinstance(row, InputError)]:
            raise BatchError(problems)
        return self.stack(rows)

    def attempt(self, recordings: Any) -> list[Any]:
        """For each recording its features, or the :class:`InputError` that says why not."""
        clips = as_clips(recordings, self.rate)
        work = partial(self._attempt, self.version())
        # torch releases the GIL, and each process would load the model again.
        holds_gil = not any(source.startswith("pretrained") for source in self.sources)
        return run_all(work, clips, type(self).__name__, holds_gil=holds_gil)

    def stack(self, rows: list[Any]) -> np.ndarray:
        """The usable results of :meth:`attempt`, as the classifier takes them."""
        return np.stack(rows)

    def version(self) -> str:
        """A key for this extractor's settings and code."""
        settings = sorted(item for item in self.get_params().items() if item[0] != "rate")
        kind: type = type(self)
        code = _class_logic(kind), code_version(*self.sources)
        return digest(settings, code, self.dependencies())

    def extract(self, version: str, clip: Clip) -> Any:
        """The features of one clip, from the cache if the same speech was described before."""
        pieces = cache(partial(clip.pieces, trimmed=self.trimmed))
        heard = fingerprint(clip, self.trimmed, pieces)
        syllables = clip.syllables and clip.key() if self.reads_syllables else None

        def compute() -> dict[str, np.ndarray]:
            return {"values": self.combine([self.describe(piece) for piece in pieces()])}

        return remember("features", digest(heard, syllables, version), compute)["values"]

    def _attempt(self, version: str, clip: Clip) -> Any:
        try:
            return self.extract(version, clip)
        except UnavailableError:
            raise
        except InputError as error:
            return error

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def fingerprint(clip: Clip, trimmed: bool = True, pieces: Any = None) -> str:
    """A key for the decoded speech, whatever the file's name, container or tags."""
    pieces = pieces or partial(clip.pieces, trimmed=trimmed)

    def compute() -> dict[str, str]:
        return {"key": digest(*(piece.samples for piece in pieces()))}

    return str(remember("fingerprints", digest(clip.key(), trimmed), compute)["key"])


@cache
def _class_logic(extractor: type) -> list[str]:
    own: tuple[Any, ...] = extractor.__mro__[: extractor.__mro__.index(Extractor)]
    return [logic(dedent(inspect.getsource(code))) for code in own + (Extractor.combine,)]
