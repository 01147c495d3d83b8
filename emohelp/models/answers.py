"""Judge recordings one by one, keeping nothing: what ``predict`` and ``calls`` are built on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

import numpy as np

from emohelp.audio.files import find_audio
from emohelp.errors import InputError, UnavailableError
from emohelp.features.clips import Clip, Recordings, as_clips
from emohelp.learning.linear import normalised
from emohelp.models.judges import Judge
from emohelp.parallel import stream

FEWEST_TO_ADAPT = 8


@dataclass(frozen=True)
class Timeline:
    """One recording's stretches of speech: ``spans`` in seconds, and a row of ``outputs`` for each."""

    clip: Clip
    spans: np.ndarray
    outputs: np.ndarray

    def overall(self) -> np.ndarray:
        """The recording's answer: the mean of its stretches', each weighed by its length."""
        return np.average(self.outputs, axis=0, weights=np.diff(self.spans)[:, 0])


def clips_of(audio: "Recordings | np.ndarray", rate: int | None, channel: int | None) -> list[Clip]:
    """The clips of a table, a path, a folder, an array, or a list of those."""
    if hasattr(audio, "columns"):
        return [replace(clip, channel=clip.channel or channel) for clip in as_clips(audio)]
    single = (
        isinstance(audio, str | PathLike) or getattr(audio, "dtype", np.dtype("O")).kind in "fiu"
    )
    items: list = []
    for item in [audio] if single else audio:  # type: ignore[union-attr]
        if isinstance(item, str | PathLike):
            items += [Clip(str(path), channel=channel) for path in find_audio([str(item)])]
        elif channel is None:
            items.append(item)
        else:
            raise InputError("channel= is for files; pass one column of the array instead")
    return as_clips(items, rate)


def timelines(judge: Judge, clips: Sequence[Clip]) -> Iterator[Timeline | InputError]:
    """Each clip's timeline as soon as it is done, in order, or the error that says why it has none."""
    return stream(partial(timeline_of, judge), clips, judge.name, holds_gil=judge.holds_gil)


def timeline_of(judge: Judge, clip: Clip) -> Timeline | InputError:
    """Judge each stretch of speech in one clip."""
    spans, outputs = [], []
    try:
        for piece in clip.each_piece(trimmed=judge.trimmed):
            spans.append((piece.start, piece.end))
            outputs.append(judge.decide([judge.describe(piece)])[0])
    except UnavailableError:
        raise
    except InputError as error:
        return error.with_traceback(None)  # whose frames would hold on to the audio
    return Timeline(
        replace(clip, samples=None), np.array(spans) + (clip.start or 0), np.array(outputs)
    )


def centred(judge: Judge, batch: Sequence[Timeline]) -> list[Timeline]:
    """Timelines without the lean that all of them share, which is taken for their source's."""
    if not (judge.classes and judge.calibrated):
        raise InputError(f"{judge.name} gives no probabilities, so it cannot adapt")
    logs = [np.log(each.outputs + 1e-12) for each in batch]
    if (count := sum(map(len, logs))) < FEWEST_TO_ADAPT:
        raise InputError(
            f"adapting needs at least {FEWEST_TO_ADAPT} utterances from one source, not {count}"
        )
    lean = np.concatenate(logs).mean(axis=0)
    return [
        replace(each, outputs=normalised(log - lean)) for each, log in zip(batch, logs, strict=True)
    ]


def columns(judge: Judge, *, timeline: bool) -> list[str]:
    """The names of what :func:`rows` gives."""
    probabilities = [f"p_{name}" for name in judge.classes] if judge.calibrated else []
    return ["file", *(["start", "end"] if timeline else []), judge.target, *probabilities]


def rows(judge: Judge, judged: Timeline, *, timeline: bool) -> list[list[str | float]]:
    """One row for the recording, or one for each stretch."""
    if not timeline:
        return [[judged.clip.name, *answer(judge, judged.overall())]]
    parts = zip(judged.spans.tolist(), judged.outputs, strict=True)
    return [[judged.clip.name, *span, *answer(judge, output)] for span, output in parts]


def answer(judge: Judge, output: np.ndarray) -> list[str | float]:
    """The rating, or the class and any probabilities."""
    if not judge.classes:
        return output.tolist()
    return [judge.classes[output.argmax()], *(output.tolist() if judge.calibrated else [])]


def batch(judge: Judge, clips: Sequence[Clip], *, adapt: bool) -> Iterator[Timeline | InputError]:
    """:func:`timelines`, which with ``adapt`` wait for each other and are then centred."""
    if not adapt:
        return timelines(judge, clips)
    found = list(timelines(judge, clips))
    good = iter(centred(judge, [each for each in found if isinstance(each, Timeline)]))
    return iter([next(good) if isinstance(each, Timeline) else each for each in found])
