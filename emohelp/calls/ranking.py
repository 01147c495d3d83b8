"""Rank calls by the caller's anger."""

from pathlib import Path

import numpy as np
import pandas as pd

from emohelp.calls import page
from emohelp.calls.labels import read_labels
from emohelp.calls.listening import Audio, Call, find_calls, listen
from emohelp.calls.scoring import clock, moments, score
from emohelp.calls.threshold import check_labels, set_threshold
from emohelp.errors import BatchError, InputError
from emohelp.models.judges import Model

FALSE_ALARMS = 0.05
_TYPES = {
    "file": object,
    "score": float,
    "speech_seconds": float,
    "turns": int,
    "moments": str,
    "channel": "Int64",
    "channel_by": str,
    "note": str,
}


def rank(
    audio: Audio,
    *,
    channel: int | None = None,
    model: "Model | None" = None,
    labels: str | Path | pd.DataFrame | None = None,
    false_alarms: float | None = None,
    report: str | Path | None = None,
) -> pd.DataFrame:
    """Rank calls by how angry the caller sounds. ``emohelp.calls(...)`` is this function.

    It picks calls to listen to. It is not for judging callers or staff.

    Parameters
    ----------
    audio : str, Path or a list of those
        Files and folders. A file is one call.
    channel : int, optional
        The caller's, counted from 1. By default it is found for each call.
    model : str, Path or System, optional
        As for :func:`emohelp.predict`. It needs the class ``anger``.
    labels : str, Path or DataFrame, optional
        The columns ``file`` and ``angry`` (yes or no) for some of the calls, to set a threshold.
    false_alarms : float, optional
        The share of the calls that are not angry that may be flagged. By default 0.05.
    report : str or Path, optional
        A folder for ``index.html``, which shows the ranking and plays the top calls' moments.

    Returns
    -------
    DataFrame
        A row a call, angriest first: ``file``, ``score``, ``speech_seconds``, ``turns``,
        ``moments``, ``channel``, ``channel_by`` and ``note``. A call in which the caller says
        nothing comes last, with no score. With ``labels`` there are also ``flagged`` and ``angry``,
        and ``attrs`` holds the ``threshold``, ``recall``, ``precision`` and ``false_alarms``.

    Raises
    ------
    BatchError
        If some files cannot be read. Its ``results`` hold the others' rows; the report is written.

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/silent.wav", np.zeros((8000, 2)), 8000)
    ...     rank(folder, model="light").note.tolist()
    ['no speech']
    """
    if false_alarms is not None and labels is None:
        raise InputError("a rate of false alarms needs labels for some of the calls")
    rate = FALSE_ALARMS if false_alarms is None else false_alarms
    if not 0 < rate < 1:
        raise InputError(f"invalid rate of false alarms {rate}; give a share such as 0.05")
    paths = find_calls(audio)
    known = {} if labels is None else read_labels(labels, paths)
    if labels is not None:
        check_labels(np.array(list(known.values()), bool))
    if report is not None:
        page.check(report)

    calls, problems = listen(paths, channel, model)
    calls.sort(key=lambda call: -score(call.turns[:, 2]) if len(call.turns) else 1)
    table = pd.DataFrame(map(_row, calls), columns=list(_TYPES), dtype=object).astype(_TYPES)
    if known:
        angry = pd.array([known.get(call.path) for call in calls], "boolean")
        given = ~angry.isna()
        try:
            found = set_threshold(table.score.to_numpy()[given], angry[given].to_numpy(bool), rate)
        except InputError as error:  # the labelled calls were the unreadable ones
            problems.append(str(error))
        else:
            table.insert(2, "flagged", table.score > found["threshold"])
            table.insert(3, "angry", angry)
            table.attrs.update(found)
    if report is not None and calls:
        page.write(report, table, calls, problems)
    if problems:
        raise BatchError(problems, table)
    return table


def _row(call: Call) -> tuple[object, ...]:
    starts, ends, p_anger = call.turns.T
    return (
        str(call.path),
        round(score(p_anger), 4),
        round((ends - starts).sum(), 1),
        len(call.turns),
        " ".join(f"{clock(start)}-{clock(np.ceil(end))}" for start, end, _ in moments(call.turns)),
        call.channel,
        call.chosen_by,
        "" if len(call.turns) else "no speech",
    )
