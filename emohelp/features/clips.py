"""One utterance, however it was given: a row of a table, a path or an array."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from emohelp.audio import RATE, distortions, files, speech
from emohelp.cache import digest, file_digest
from emohelp.errors import InputError, NoSpeechError

if TYPE_CHECKING:
    import pandas as pd

Spans = tuple[tuple[float, float], ...]
Recordings: TypeAlias = "pd.DataFrame | str | Path | Iterable[str | Path | np.ndarray | Clip]"

# Untrimmed, a stretch of speech keeps up to so many seconds of the pause on each side.
MARGIN = 2.0


class Piece(NamedTuple):
    """A stretch of speech at 16 kHz, its labelled syllables if it has any, and where it lay."""

    samples: np.ndarray
    syllables: Spans | None = None
    start: float = 0.0
    end: float = 0.0


@dataclass(frozen=True, eq=False)
class Clip:
    """A span of a file, or samples at 16 kHz, and the simulated channel that it is heard through."""

    name: str
    samples: np.ndarray | None = None
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    distortion: str = ""
    syllables: Spans | None = None

    def key(self) -> str:
        """Changes whenever :meth:`pieces` might, and costs no decoding."""
        if self.samples is None and not Path(self.name).is_file():
            files.read(self.name)  # says what is wrong with the path
        content = file_digest(Path(self.name)) if self.samples is None else self.samples
        versions = files.VERSION, speech.VERSION, distortions.VERSION
        span = self.start, self.end, self.channel
        return digest(content, span, self.distortion, self.syllables, versions)

    def read(self) -> np.ndarray:
        """The samples as recorded, at 16 kHz."""
        if self.samples is not None:
            return self.samples
        return files.read(self.name, start=self.start, end=self.end, channel=self.channel)

    def pieces(self, *, trimmed: bool = True) -> list[Piece]:
        """Read and distort the clip, and return its stretches of speech, each at one level."""
        return list(self.each_piece(trimmed=trimmed))

    def each_piece(self, *, trimmed: bool = True) -> Iterator[Piece]:
        """The same one at a time, so that a long recording is not held twice."""
        samples, spans = self._heard()
        delay = distortions.delay(self.distortion)
        pauses = [(a[1] + b[0]) / 2 for a, b in zip(spans, spans[1:], strict=False)]
        for (start, end), low, high in zip(spans, [0, *pauses], [*pauses, np.inf], strict=True):
            if not trimmed:
                first, last = max(start - MARGIN, low), min(end + MARGIN, high)
                yield Piece(samples[round(first * RATE) : round(last * RATE)], None, start, end)
                continue
            shifted = ((a + delay - start, b + delay - start) for a, b in self.syllables or ())
            inside = tuple(span for span in shifted if span[1] > 0 and span[0] < end - start)
            yield Piece(speech.cut(samples, start, end), inside or None, start, end)

    def _heard(self) -> tuple[np.ndarray, list[tuple[float, float]]]:
        samples = self.read()
        if len(samples) < speech.MIN_SECONDS * RATE:
            raise NoSpeechError(f"{self.name}{self._span()}: too short: 0.2 s of speech is needed")
        spans = speech.stretches(samples)
        if not spans:
            raise NoSpeechError(f"{self.name}{self._span()}: no speech was found")
        if not self.distortion:
            return samples, spans
        samples = distortions.distort(samples, self.distortion)
        # A simulation that drowns the speech must lower a score, not drop the clip from it.
        delay = distortions.delay(self.distortion)
        return samples, speech.stretches(samples) or [(a + delay, b + delay) for a, b in spans]

    def _span(self) -> str:
        return "" if self.start is None else f" from {self.start:g} s"


def as_clips(recordings: Recordings, rate: int | None = None) -> list[Clip]:
    """Clips from a table, or from a sequence of paths, clips or arrays at ``rate`` Hz."""
    if hasattr(recordings, "columns"):
        from emohelp.corpora import recordings_of

        return [_from_row(row) for row in recordings_of(recordings).to_dict("records")]
    if isinstance(recordings, str | PathLike):
        recordings = [recordings]
    return [_from_item(item, number, rate) for number, item in enumerate(recordings)]


def _from_row(row: Mapping[str, Any]) -> Clip:
    given = {name: value for name, value in row.items() if value == value}  # NaN is "not given"
    if not given.get("file"):
        raise InputError(f"{given.get('corpus', 'the table')} has no audio; use --system salience")
    return Clip(
        str(given["file"]),
        start=given.get("start"),
        end=given.get("end"),
        channel=int(given["channel"]) if given.get("channel") else None,
        distortion=given.get("distortion", ""),
        syllables=given.get("syllables") or None,
    )


def _from_item(item: str | PathLike | np.ndarray | Clip, number: int, rate: int | None) -> Clip:
    if isinstance(item, Clip):
        return item
    if isinstance(item, str | PathLike):
        return Clip(str(item))
    if rate is None:
        raise InputError("an array has no sample rate of its own; state it with rate=...")
    if np.ndim(item) == 0:
        raise InputError("pass a list of recordings: [samples], not samples")
    return Clip(f"array {number}", files.from_array(item, rate))
