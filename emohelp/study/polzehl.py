"""The anger task on each kind of data, named for what it is, and the paper's claims."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from emohelp import corpora
from emohelp.environment import is_demo
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.tables import anger_task
from emohelp.lexical.tokens import tokenize
from emohelp.report.papers import polzehl_table
from emohelp.study.claims import (
    NOT_REPRODUCED,
    REPRODUCED,
    UNDECIDED,
    Claim,
    beats,
    leads,
    reaches,
    table,
)
from emohelp.study.data import title
from emohelp.study.plan import results_of
from emohelp.study.results import Results
from emohelp.systems.salience import Words

LENGTHS = {"1–2": 2, "3–5": 5, "6–10": 10, "over 10": 10**9}


def is_simulated(data: str) -> bool:
    """Studio recordings go through the simulated telephone. Real ones are taken as they are."""
    corpus = corpora.CORPORA.get(data)
    return bool(corpus and corpus.acted and corpus.has_audio)


def turns(data: str, *, noise_db: float | None = None, seed: int = 0) -> pd.DataFrame:
    """The data as the paper's task: anger against the rest, sampled to 40 and 60 %.

    Parameters
    ----------
    data : str
        A corpus's name or a manifest's path. An acted corpus goes through a simulated telephone.
    noise_db : float, optional
        The signal-to-noise ratio of white noise on that simulated line.
    seed : int
        Chooses the sample.

    Returns
    -------
    pandas.DataFrame
        A corpus table whose ``emotion`` is ``anger`` or ``non-anger``.
    """
    noise = "" if noise_db is None else f"noise={noise_db:f} "
    return anger_task(data, distortion=noise + "telephone" if is_simulated(data) else "", seed=seed)


def label(data: str, *, words: bool = False) -> str:
    """The data's name, with what is simulated or, if its ``words`` are used, machine-made."""
    if is_simulated(data):
        return f"{title(data)}, simulated telephone"
    if not words:
        return title(data)
    corpus = corpora.CORPORA.get(data)
    has_text = corpus.has_text or is_demo() if corpus else corpora.load(data).text.any()
    return title(data) if has_text else f"{title(data)}, Whisper transcripts"


def by_turn_length(scored: pd.DataFrame, result: Evaluation) -> pd.DataFrame:
    """The f1 of turns with few and with many words, given the table that was ``scored``."""
    counts = [len(tokenize(text)) for text in Words().transform(scored)]
    bins = pd.cut(counts, [-1, *LENGTHS.values()], labels=list(LENGTHS))
    parts = result.predictions.groupby(bins, observed=True)
    return pd.DataFrame({"f1": {length: Evaluation(rows).score("f1") for length, rows in parts}})


def claims(calls: Results | None = None, dialogues: Results | None = None) -> pd.DataFrame:
    """Every headline claim of the paper, with a verdict by ``emohelp.study.claims.RULE``.

    Parameters
    ----------
    calls, dialogues : Results, optional
        What the chapters ``polzehl`` and ``salience`` measured. By default, their stored results.

    Returns
    -------
    pandas.DataFrame
        A row for each claim, under its statement, with the columns ``ours`` and ``verdict``.

    Examples
    --------
    >>> list(claims().columns)
    ['ours', 'verdict']
    """
    spoken = _by_data(calls or results_of("polzehl"), "calls")
    written = _by_data(dialogues or results_of("salience"), "dialogues")
    voices = {data: result.variant("voice") for data, result in spoken.items()}
    # Fixed sentences are no test of words.
    free = {data: r.variant("words") for data, r in spoken.items() if not is_simulated(data)}
    return table(
        [
            *_published_scores("voice", voices),
            *_published_scores("words", free | written),
            _weakest(
                "The voice beats the words",
                free,
                lambda said, data: beats(said, voices[data], free[data], metric="f1"),
            ),
            _weakest(
                "Words beat a vote for the majority",
                written,
                lambda said, data: reaches(
                    said, written[data], written[data].majority().score("f1"), metric="f1"
                ),
            ),
            _weakest(
                "Words have a lower F for anger than for the rest",
                written,
                lambda said, data: leads(said, written[data], _f_gap),
            ),
            Claim(
                "The voice does as well on their German calls as on their English", stand_in=True
            ),
            Claim("The voice's score varies by under 4 points between their folds", stand_in=True),
        ]
    )


def _by_data(results: Results, parameter: str) -> dict[str, Evaluation]:
    return {k: v for k, v in results.evaluations.items() if k in results.parameters[parameter]}


def _published_scores(source: str, ours: dict[str, Evaluation]) -> Iterator[Claim]:
    """Table 1's f1 for a source, beside ours on a corpus of the same language if there is one."""
    for corpus, f1 in polzehl_table().xs(source, level=1).f1.items():
        language = str(corpus).split()[0]
        said = f"The {source}: f1 {f1} on their {language} calls"
        alike = [d for d in ours if getattr(corpora.CORPORA.get(d), "language", "") == language]
        if alike:
            said += f" (ours: {label(alike[0], words=source == 'words')})"
            yield reaches(said, ours[alike[0]], f1 / 100, metric="f1", stand_in=True)
        else:
            yield Claim(said, stand_in=True)


def _weakest(
    statement: str, results: dict[str, Evaluation], test: Callable[[str, str], Claim]
) -> Claim:
    """A general claim must hold on every corpus, so it is judged where it does worst."""
    found = {data: test(statement, data) for data in results}
    if not found:
        return Claim(statement, stand_in=True)
    order = [NOT_REPRODUCED, UNDECIDED, REPRODUCED]
    data = min(found, key=lambda d: (order.index(found[d].verdict), found[d].low - found[d].bar))
    return replace(found[data], statement=f"{statement} (ours: {label(data, words=True)})")


def _f_gap(rates: pd.DataFrame) -> pd.Series:
    """Non-anger's F-measure less anger's, at 40 to 60, from the rates of each true class."""
    joint = rates.mul(pd.Series({"anger": 0.4, "non-anger": 0.6}), axis=0)
    f = 2 * np.diag(joint) / (joint.sum(axis=0) + joint.sum(axis=1))
    return pd.Series([f["non-anger"] - f["anger"]])
