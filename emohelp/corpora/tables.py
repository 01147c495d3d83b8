"""The tables that the rest of emohelp works from."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from emohelp.corpora.catalogue import CORPORA, Corpus, lookup
from emohelp.corpora.conflicts import check_conflicts
from emohelp.corpora.copies import is_present, obtain
from emohelp.corpora.emotions import keep_classes
from emohelp.corpora.joining import join, names_for
from emohelp.corpora.paths import Locator, readable
from emohelp.corpora.sheets import read_sheet
from emohelp.corpora.standard import standardise
from emohelp.environment import is_demo
from emohelp.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Data: TypeAlias = Source | Sequence[Source]
"""A corpus's name, a manifest's path, a DataFrame, or a list of those."""

_BOOKKEEPING = ["part", "seconds", "sha256", "path"]
_DESCRIBED = ["id", "speaker", "emotion", "sex", "seconds", "listeners"]
_OVERVIEW = [
    "name",
    "title",
    "language",
    "has_audio",
    "has_text",
    "acted",
    "licence",
    "source",
    "citation",
]


def load(
    data: Data, classes: str | Sequence[str] | None = None, *, target: str = "emotion"
) -> pd.DataFrame:
    """Read utterances into one checked table. What it returns passes through it unchanged.

    Parameters
    ----------
    data : str, path, DataFrame, or a list of those
        A corpus's name, a manifest's path, or a table with a manifest's columns, which may be in
        its index. A DataFrame's relative paths start from the working directory.
    classes : str or sequence of str, optional
        Keeps only these classes; a string lists them with commas. ``non-anger`` pools all but anger.
    target : str, default "emotion"
        The column to be learned. Any other than ``emotion`` must hold numbers, and then no
        ``emotion`` is needed.

    Returns
    -------
    DataFrame
        A row per utterance, numbered from 0: ``id``, ``corpus``, ``file`` (absolute; empty for text
        alone), ``start`` and ``end`` (seconds; NaN for the file's own), ``channel`` (from 1; NaN for
        the mix), ``speaker``, ``emotion``, ``language``, ``sex``, ``text``, ``listeners`` (the
        fraction who heard the intended emotion, or NaN), and then the table's own columns.

    Raises
    ------
    InputError
        With the rows and the cause, if a cell cannot be read or two rows conflict.

    Examples
    --------
    >>> turns = pd.DataFrame({"Actor": ["Ann", "ann"], "label": ["Angry", "sad"], "text": "no"})
    >>> load(turns)[["speaker", "emotion"]].to_numpy().tolist()
    [['Ann', 'anger'], ['Ann', 'sadness']]
    """
    sources = _sources(data)
    if not sources:
        raise InputError("no data is given; name a corpus, a manifest or a table")
    titles = [_title(source, number, len(sources)) for number, source in enumerate(sources, 1)]
    parts = []
    for source, title, name in zip(sources, titles, names_for(sources), strict=True):
        if isinstance(source, Corpus):
            source = _utterances(source)
        try:
            parts.append(_read(source, name, target))
        except InputError as error:
            raise InputError(f"{title}: {error}") from None
    table = join(parts)
    check_conflicts(table, titles, target)
    table = table.reset_index(drop=True)
    return table if classes is None else keep_classes(table, classes, "+".join(titles))


def align(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Make a training and a test table that were loaded apart agree with each other.

    Parameters
    ----------
    train, test : DataFrame
        As :func:`load` returns them. They may share rows.

    Returns
    -------
    train, test : DataFrame
        With one spelling of each speaker, and other ids for other utterances.

    Raises
    ------
    InputError
        If the two hold the same audio under different speakers.

    Examples
    --------
    >>> turn = pd.DataFrame({"emotion": ["anger"], "text": "no"})
    >>> train, test = align(load(turn.assign(speaker="03")), load(turn.assign(speaker=3)))
    >>> test.speaker.tolist()
    ['03']
    """
    both = join([train, test])
    check_conflicts(both, ["the training table", "the test table"], None)
    names = both[["id", "corpus", "speaker"]].reset_index(drop=True)
    first, second = names[: len(train)], names[len(train) :]
    return train.assign(**first.set_axis(train.index)), test.assign(**second.set_axis(test.index))


def _sources(data: object) -> list[Corpus | Path | pd.DataFrame]:
    if isinstance(data, pd.DataFrame):
        return [data]
    if isinstance(data, str | os.PathLike):
        if str(data) in CORPORA:
            return [CORPORA[str(data)]]
        if Path(data).suffix or Path(data).exists():
            return [Path(data)]
        raise InputError(
            f"unknown corpus {str(data)!r}; choose from {', '.join(CORPORA)}, "
            "or give the path of a manifest"
        )
    if isinstance(data, Iterable) and not isinstance(data, dict | bytes):
        return [source for part in data for source in _sources(part)]
    raise InputError(
        f"data is a corpus's name, a manifest's path or a DataFrame, not a {type(data).__name__}"
    )


def _title(source: Corpus | Path | pd.DataFrame, number: int, count: int) -> str:
    """What to call a source in a message."""
    if isinstance(source, pd.DataFrame):
        return f"table {number}" if count > 1 else "the table"
    return source.name if isinstance(source, Corpus) else readable(str(source))


def _utterances(corpus: Corpus) -> pd.DataFrame:
    table = _qualify(obtain(corpus)[1], corpus).drop(columns=_BOOKKEEPING, errors="ignore")
    return table.assign(corpus=corpus.name, language=corpus.language)


def _read(source: Path | pd.DataFrame, name: str, target: str) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        locate = Locator(Path.cwd(), "paths start from the working directory")
        return standardise(source, name, locate, target)
    locate = Locator(source.parent, "paths start from the manifest's folder")
    return standardise(read_sheet(source), name, locate, target, from_file=True)


def describe(name: str) -> pd.DataFrame:
    """The committed facts about each utterance of a corpus. They need no local copy.

    Parameters
    ----------
    name : str
        A key of ``CORPORA``.

    Returns
    -------
    DataFrame
        ``id``, ``speaker``, ``emotion``, ``sex``, ``seconds`` and ``listeners``.

    Examples
    --------
    >>> describe("emodb").speaker.nunique()
    10
    """
    corpus = lookup(name)
    facts = obtain(corpus)[1] if is_demo() else corpus.facts()
    if facts is None:
        raise InputError(f"no table of facts is committed for {name}; load() reads a local copy")
    blanks = {"sex": "", "seconds": np.nan, "listeners": np.nan}
    missing = {name: blank for name, blank in blanks.items() if name not in facts}
    return _qualify(facts, corpus).assign(**missing)[_DESCRIBED]


def overview() -> pd.DataFrame:
    """A row of facts for each corpus, with ``present`` true where a sound local copy is.

    Returns
    -------
    DataFrame
        ``name``, ``title``, ``language``, ``has_audio``, ``has_text``, ``acted``, ``licence``,
        ``source``, ``citation`` and ``present``. Nothing is downloaded.
    """
    rows = [
        {fact: getattr(corpus, fact) for fact in _OVERVIEW} | {"present": is_present(corpus)}
        for corpus in CORPORA.values()
    ]
    return pd.DataFrame(rows)


def _qualify(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    return table.assign(speaker=f"{corpus.family}/" + table["speaker"])
