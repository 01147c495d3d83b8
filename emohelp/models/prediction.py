"""Apply a model, or just its features, to a batch of recordings."""

import numpy as np
import pandas as pd

from emohelp.errors import BatchError, InputError, require_choice
from emohelp.features.clips import Recordings
from emohelp.models import answers
from emohelp.models.judges import Model, judge_for
from emohelp.systems import SYSTEMS, make_system


def predict(
    audio: "Recordings | np.ndarray",
    *,
    model: "Model | None" = None,
    rate: int | None = None,
    channel: int | None = None,
    timeline: bool = False,
    adapt: bool = False,
) -> pd.DataFrame:
    """Name the emotion of each recording, from its stretches of speech. Nothing is kept on disk.

    Parameters
    ----------
    audio : path, folder, ndarray, a list of those, or DataFrame
        A table needs a ``file`` column, and keeps its other columns.
    model : {"light", "standard", "large"}, path or System, optional
        By default ``standard``, or ``light`` with a notice if its encoder cannot be had.
    rate : int, optional
        The sample rate of arrays.
    channel : int, optional
        Counts from 1. By default the channels are mixed.
    timeline : bool
        Give a row for each stretch of speech, with ``start`` and ``end`` in seconds.
    adapt : bool
        Centre on the batch, which must come from one source and hold a mix of emotions.

    Returns
    -------
    DataFrame
        ``file``, ``emotion`` and ``p_<class>``; or ``file`` and the rating that the model learned.

    Raises
    ------
    BatchError
        If a recording is unreadable or holds no speech. Its ``results`` has the others' rows.

    Examples
    --------
    >>> from emohelp import corpora
    >>> list(predict(corpora.load("emodb").file[0], model="light"))
    ['file', 'emotion', 'p_anger', 'p_happiness', 'p_neutral', 'p_sadness']
    """
    clips, judge = answers.clips_of(audio, rate, channel), judge_for(model)
    rows, sources, problems = [], list[int](), []
    for number, judged in enumerate(answers.batch(judge, clips, adapt=adapt)):
        if isinstance(judged, InputError):
            problems.append(str(judged))
        else:
            rows += answers.rows(judge, judged, timeline=timeline)
            sources += [number] * (len(rows) - len(sources))
    table = pd.DataFrame(
        [row[1:] for row in rows], columns=answers.columns(judge, timeline=timeline)[1:]
    )
    _name_rows(table, [row[0] for row in rows])
    if isinstance(audio, pd.DataFrame):
        own = audio.drop(columns="file", errors="ignore").iloc[sources].reset_index(drop=True)
        table = table.join(own.rename(columns={name: f"own_{name}" for name in table}))
    if problems:
        raise BatchError(problems, table)
    return table


def extract_features(
    audio: "Recordings | np.ndarray",
    *,
    system: str = "light",
    rate: int | None = None,
    channel: int | None = None,
) -> pd.DataFrame:
    """A system's features of each recording.

    Parameters
    ----------
    audio, rate, channel
        As in :func:`predict`, whose errors this shares.
    system : str
        Any system of the voice alone.

    Returns
    -------
    DataFrame
        ``file``, and a column for each feature. ``gist`` gives a row for each syllable.

    Examples
    --------
    >>> from emohelp import corpora
    >>> "pitch_mean" in extract_features(corpora.load("emodb").file[0], system="prosody")
    True
    """
    require_choice("feature set", system, [s for s in SYSTEMS if s not in ("salience", "fusion")])
    extractor, clips = make_system(system).features, answers.clips_of(audio, rate, channel)
    found = list(zip(clips, extractor.attempt(clips), strict=True))
    good = [
        (clip.name, np.atleast_2d(row)) for clip, row in found if not isinstance(row, InputError)
    ]
    table = pd.DataFrame(np.concatenate([block for _, block in good]) if good else [])
    table.columns = [f"{system}_{number}" for number in table]
    if good and hasattr(extractor, "get_feature_names_out"):
        table.columns = extractor.get_feature_names_out()
    _name_rows(table, [name for name, block in good for _ in block])
    if problems := [str(row) for _, row in found if isinstance(row, InputError)]:
        raise BatchError(problems, table)
    return table


def _name_rows(table: pd.DataFrame, files: list) -> None:
    # pandas' own strings refuse a file name that is not UTF-8.
    table.insert(0, "file", pd.Series(files, dtype=object))
