"""The tables that the rest of emohelp works from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emohelp.corpora.catalogue import CORPORA, Corpus, lookup
from emohelp.corpora.copies import find, obtain
from emohelp.corpora.emotions import keep_classes
from emohelp.corpora.manifest import read_manifest
from emohelp.environment import is_demo
from emohelp.errors import InputError

_COLUMNS = [
    "id",
    "corpus",
    "file",
    "start",
    "end",
    "speaker",
    "emotion",
    "language",
    "sex",
    "text",
    "listeners",
]
_DESCRIBED = ["id", "speaker", "emotion", "sex", "seconds", "listeners"]
_NUMBERS = {"start", "end", "seconds", "listeners"}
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


def load(data: str | Path, classes: str | Sequence[str] | None = None) -> pd.DataFrame:
    """The utterances of a corpus, given its name, or of a manifest, given its path.

    The columns are ``id``, ``corpus``, ``file`` (empty for text alone), ``start`` and ``end``
    (seconds; NaN for the whole file), ``speaker``, ``emotion``, ``language``, ``sex``, ``text``
    and ``listeners`` (the fraction who heard the intended emotion, or NaN). EMO-DB also has
    ``syllables``, a tuple of (start, end) pairs in seconds.

    ``classes``, a sequence or a comma-separated string, keeps only those classes. ``non-anger``
    pools all but anger.
    """
    if corpus := CORPORA.get(str(data)):
        table = _qualify(obtain(corpus)[1], corpus)
        table = table.assign(corpus=corpus.name, language=corpus.language)
        table = _select(table, [*_COLUMNS, "syllables"] if "syllables" in table else _COLUMNS)
    elif Path(data).suffix or Path(data).exists():
        table = _select(read_manifest(Path(data)), _COLUMNS)
    else:
        raise InputError(
            f"unknown corpus {str(data)!r}; choose from {', '.join(CORPORA)}, "
            "or give the path of a manifest"
        )
    return table if classes is None else keep_classes(table, classes, str(data))


def describe(name: str) -> pd.DataFrame:
    """The committed facts about each utterance of a corpus. They need no local copy.

    The columns are ``id``, ``speaker``, ``emotion``, ``sex``, ``seconds`` and ``listeners``.
    """
    corpus = lookup(name)
    facts = obtain(corpus)[1] if is_demo() else corpus.facts()
    if facts is None:
        raise InputError(f"no table of facts is committed for {name}; load() reads a local copy")
    return _select(_qualify(facts, corpus), _DESCRIBED)


def overview() -> pd.DataFrame:
    """A row of facts for each corpus, with ``present`` true where a sound local copy is."""
    rows = [
        {fact: getattr(corpus, fact) for fact in _OVERVIEW} | {"present": _is_present(corpus)}
        for corpus in CORPORA.values()
    ]
    return pd.DataFrame(rows)


def _is_present(corpus: Corpus) -> bool:
    try:
        return is_demo() or find(corpus) is not None
    except InputError:
        return False


def _qualify(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    return table.assign(speaker=f"{corpus.family}/" + table["speaker"])


def _select(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    blanks = {name: np.nan if name in _NUMBERS else "" for name in columns if name not in table}
    return table.assign(**blanks)[columns]
