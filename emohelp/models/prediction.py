"""Apply a model, or just its features, to a batch of recordings."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emohelp.audio import RATE, speech
from emohelp.audio.files import find_audio
from emohelp.errors import BatchError, InputError, require_choice
from emohelp.features.clips import Clip, as_clips
from emohelp.models import files
from emohelp.systems import make_system
from emohelp.systems.base import System

FEATURE_SYSTEMS = ("gist", "prosody", "compare", "light", "encoder")


def predict(
    audio: Any,
    *,
    model: System | str | Path | None = None,
    rate: int | None = None,
    channel: int | None = None,
    timeline: bool = False,
) -> pd.DataFrame:
    """The columns ``file``, ``emotion`` and ``p_<class>``, with a row for each recording.

    ``audio`` is a path, a folder, an array at ``rate`` Hz, or a list of those. ``channel`` counts
    from 1. With ``timeline``, each stretch of speech gets a row, with ``start`` and ``end`` in
    seconds. A bad recording raises :class:`~emohelp.errors.BatchError`, which holds the others' rows.
    """
    system = model if isinstance(model, System) else files.load(model)

    def judge(clips: list[Clip], rows: list[Any]) -> pd.DataFrame:
        probabilities = np.empty((0, len(system.classes_)))
        if rows:
            probabilities = system.classifier_.predict_proba(system.features.stack(rows))
        table = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in system.classes_])
        table.insert(0, "emotion", system.classes_[probabilities.argmax(axis=1)])
        for name in ("end", "start") if timeline else ():
            table.insert(0, name, [getattr(clip, name) for clip in clips])
        table.insert(0, "file", [clip.name for clip in clips])
        return table

    clips = _clips(audio, rate, channel)
    if not timeline:
        return _tabulate(judge, clips, system.features.attempt(clips))
    stretches, rows = [], []
    for clip in clips:  # one recording in memory at a time
        try:
            found = _stretches(clip)
            rows += system.features.attempt(found)
        except InputError as error:
            found = [clip]
            rows.append(error)
        stretches += [replace(stretch, samples=None) for stretch in found]
    return _tabulate(judge, stretches, rows)


def extract_features(
    audio: Any, *, system: str = "light", rate: int | None = None, channel: int | None = None
) -> pd.DataFrame:
    """A ``file`` column and one for each feature. ``gist`` gives a row for each syllable.

    The arguments and the errors are those of :func:`predict`.
    """
    require_choice("feature set", system, FEATURE_SYSTEMS)
    extractor = make_system(system).features

    def collect(clips: list[Clip], rows: list[Any]) -> pd.DataFrame:
        if not rows:
            return pd.DataFrame({"file": []})
        blocks = [np.atleast_2d(row) for row in rows]
        names = [f"{system}_{number}" for number in range(blocks[0].shape[1])]
        if hasattr(extractor, "get_feature_names_out"):
            names = extractor.get_feature_names_out()
        table = pd.DataFrame(np.concatenate(blocks), columns=names)
        table.insert(0, "file", np.repeat([clip.name for clip in clips], list(map(len, blocks))))
        return table

    clips = _clips(audio, rate, channel)
    return _tabulate(collect, clips, extractor.attempt(clips))


def _clips(audio: Any, rate: int | None, channel: int | None) -> list[Clip]:
    items: list[Any] = []
    for item in [audio] if isinstance(audio, str | Path | np.ndarray) else audio:
        if isinstance(item, str | Path):
            items += [Clip(str(path), channel=channel) for path in find_audio([item])]
        elif channel is None:
            items.append(item)
        else:
            raise InputError("channel= is for files; pass one column of the array instead")
    return as_clips(items, rate)


def _stretches(clip: Clip) -> list[Clip]:
    samples = clip.read()
    spans = speech.segments(samples)
    if not spans:
        raise InputError(f"{clip.name}: no speech was found")
    return [
        Clip(clip.name, samples[round(start * RATE) : round(end * RATE)], start, end)
        for start, end in spans
    ]


def _tabulate(
    build: Callable[[list[Clip], list[Any]], pd.DataFrame], clips: list[Clip], rows: list[Any]
) -> pd.DataFrame:
    good = [index for index, row in enumerate(rows) if not isinstance(row, InputError)]
    table = build([clips[index] for index in good], [rows[index] for index in good])
    if problems := [str(row) for row in rows if isinstance(row, InputError)]:
        raise BatchError(problems, table)
    return table
