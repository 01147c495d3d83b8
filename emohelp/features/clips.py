"""One utterance, however it was given: a row of a table, a path or an array."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from emohelp.audio import RATE, distortions, files, speech
from emohelp.cache import code_version, digest, file_digest
from emohelp.errors import InputError

Spans = tuple[tuple[float, float], ...]


class Piece(NamedTuple):
    """Up to 30 s of checked speech at 16 kHz, and its labelled syllables if it has any."""

    samples: np.ndarray
    syllables: Spans | None = None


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
        version = code_version("audio", "features/clips.py")
        span = self.start, self.end, self.channel
        return digest(content, span, self.distortion, self.syllables, version)

    def read(self) -> np.ndarray:
        """The samples as recorded, at 16 kHz."""
        if self.samples is not None:
            return self.samples
        return files.read(self.name, start=self.start, end=self.end, channel=self.channel)

    def pieces(self, *, trimmed: bool = True) -> list[Piece]:
        """Read, check, distort and trim the clip, and cut it up if it is long."""
        samples, offset = self.read(), 0.0
        try:
            speech.require_speech(samples)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        samples = distortions.distort(samples, self.distortion)
        if trimmed:
            samples, offset = speech.trim(samples)
        parts = speech.pieces(samples)
        if self.syllables is None or len(parts) > 1:
            return [Piece(part) for part in parts]
        offset -= distortions.delay(self.distortion)
        shifted = tuple((start - offset, end - offset) for start, end in self.syllables)
        inside = tuple(span for span in shifted if span[1] > 0 and span[0] < len(samples) / RATE)
        return [Piece(samples, inside or None)]


def as_clips(recordings: Any, rate: int | None = None) -> list[Clip]:
    """Clips from a corpus table, or from a sequence of paths, clips or arrays at ``rate`` Hz."""
    if hasattr(recordings, "columns"):
        return [_from_row(row) for row in recordings.to_dict("records")]
    if isinstance(recordings, str | Path):
        recordings = [recordings]
    return [_from_item(item, number, rate) for number, item in enumerate(recordings)]


def _from_row(row: dict[str, Any]) -> Clip:
    given = {name: value for name, value in row.items() if value == value}  # NaN is "not given"
    if not given.get("file"):
        raise InputError(f"{given.get('corpus', 'the table')} has no audio; use --system salience")
    return Clip(
        str(given["file"]),
        start=given.get("start"),
        end=given.get("end"),
        distortion=given.get("distortion", ""),
        syllables=given.get("syllables") or None,
    )


def _from_item(item: Any, number: int, rate: int | None) -> Clip:
    if isinstance(item, Clip):
        return item
    if isinstance(item, str | Path):
        return Clip(str(item))
    if rate is None:
        raise InputError("an array has no sample rate of its own; state it with rate=...")
    if np.ndim(item) == 0:
        raise InputError("pass a list of recordings: [samples], not samples")
    return Clip(f"array {number}", files.from_array(item, rate))
