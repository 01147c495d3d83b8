"""Find the caller's turns in each call, and the probability that each is angry."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from emohelp.audio import RATE, files
from emohelp.calls import echoes, sides
from emohelp.errors import BatchError, InputError, UnavailableError
from emohelp.features.clips import Clip, Piece
from emohelp.models.judges import Judge, Model, judge_for
from emohelp.parallel import stream

Audio: TypeAlias = str | Path | Iterable[str | Path]
COLUMNS = ["start", "end", "p_anger"]


class Call(NamedTuple):
    """A call as it was heard. ``turns`` has a row of ``COLUMNS`` for each of the caller's turns."""

    path: Path
    seconds: float
    channel: int | None
    chosen_by: str
    turns: np.ndarray


def turns(
    audio: Audio, *, channel: int | None = None, model: "Model | None" = None
) -> pd.DataFrame:
    """List the callers' turns, from which :func:`rank` scores the calls.

    Parameters
    ----------
    audio, channel, model
        As for :func:`rank`.

    Returns
    -------
    DataFrame
        ``file``, ``channel`` (missing for the mix), ``start`` and ``end`` in seconds, and
        ``p_anger``. A call in which the caller says nothing has no row.

    Raises
    ------
    BatchError
        If some files cannot be read. Its ``results`` hold the others' rows.

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/silent.wav", np.zeros((8000, 2)), 8000)
    ...     list(turns(folder, model="light"))
    ['file', 'channel', 'start', 'end', 'p_anger']
    """
    calls, problems = listen(find_calls(audio), channel, model)
    rows = [(str(call.path), call.channel, *turn) for call in calls for turn in call.turns]
    table = pd.DataFrame(rows, columns=["file", "channel", *COLUMNS], dtype=object)
    table = table.astype({"channel": "Int64", **dict.fromkeys(COLUMNS, float)})
    if problems:
        raise BatchError(problems, table)
    return table


def find_calls(audio: Audio) -> list[Path]:
    """The files, each once, however often it was named."""
    given = [audio] if isinstance(audio, str | PathLike) else list(audio)
    if not given or not all(isinstance(item, str | PathLike) for item in given):
        raise InputError("calls are files; give at least one file or folder")
    return list({path.resolve(): path for path in files.find_audio(given)}.values())


def listen(
    paths: list[Path], channel: int | None, model: "Model | None"
) -> tuple[list[Call], list[str]]:
    """The calls that can be read, and what is wrong with the others."""
    judge = judge_for(model)
    if "anger" not in judge.classes or not judge.calibrated:
        raise InputError(
            f"{judge.name} gives no probability of anger; choose or train one that does"
        )
    exchange = sides.survey(paths) if channel is None else None
    work = partial(_attempt, judge, exchange, channel)
    heard = list(stream(work, paths, "Calls", holds_gil=judge.holds_gil))
    return [c for c in heard if isinstance(c, Call)], [c for c in heard if isinstance(c, str)]


def _attempt(
    judge: Judge, exchange: sides.Exchange | None, channel: int | None, path: Path
) -> Call | str:
    try:
        return _hear(judge, exchange, channel, path)
    except UnavailableError:
        raise
    except InputError as error:
        return str(error)


def _hear(judge: Judge, exchange: sides.Exchange | None, channel: int | None, path: Path) -> Call:
    channel, reason = exchange.caller(sides.opening(path)) if exchange else (channel, "given")
    files.read(path, end=0, channel=channel)  # says so if there is no such channel
    rows = []
    for offset, channels in sides.windows(path):
        samples = sides.alone(channels, channel)
        if exchange and channel is None:
            samples = echoes.without_prompts(samples, exchange.common)
        for piece in _pieces(samples, judge.trimmed):
            p_anger = judge.decide([judge.describe(piece)])[0, judge.classes.index("anger")]
            rows.append((offset + piece.start, offset + piece.end, p_anger))
    seconds = offset + len(samples) / RATE
    return Call(path, seconds, channel, reason, np.reshape(rows, (-1, len(COLUMNS))))


def _pieces(samples: np.ndarray, trimmed: bool) -> list[Piece]:
    try:
        return Clip("call", samples).pieces(trimmed=trimmed)
    except InputError:  # no speech, since nothing else can be wrong with decoded samples
        return []
