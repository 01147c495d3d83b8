"""Join several tables, so that corpora stay apart and a speaker stays one speaker."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from emohelp.corpora.catalogue import CORPORA, Corpus
from emohelp.corpora.cells import speaker_key, spelling
from emohelp.corpora.paths import readable


def names_for(sources: Sequence[Corpus | Path | pd.DataFrame]) -> list[str]:
    """A corpus name for each: a manifest's stem, with as much of its path as tells it apart."""
    paths = {source.resolve() for source in sources if isinstance(source, Path)}
    names = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, Path):
            names.append(readable(_short_name(source, paths - {source.resolve()})))
        else:
            names.append(f"table-{number}" if sources[1:] else "table")
    return names


def _short_name(path: Path, others: set[Path]) -> str:
    whole = path.parent.resolve() / path.name
    for depth in range(1, len(whole.parts)):
        ending = whole.with_suffix("").parts[-depth:]
        if all(other.with_suffix("").parts[-depth:] != ending for other in others):
            name = "/".join(ending)
            return path.name if name in CORPORA else name  # emodb.csv is not the named corpus
    return path.name


def join(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table, indexed by each row's part and its number there."""
    if not parts[1:]:
        return pd.concat(parts, keys=[0])
    kept: list[pd.DataFrame] = []
    for number, part in enumerate(parts, 1):
        if any(_share_ids(part, other) for other in kept):
            corpus = part["corpus"]
            if any(corpus.isin(other["corpus"]).any() for other in kept):
                corpus = corpus.where(corpus.isin(CORPORA), corpus + f"-{number}")
            part = part.assign(corpus=corpus, id=corpus + "/" + part["id"])
        kept.append(part)
    table = pd.concat(kept, keys=range(len(kept)))
    for name in table:
        if not all(name in part for part in parts) and pd.api.types.is_string_dtype(
            table[name].dropna()
        ):
            table[name] = table[name].fillna("")
    return table.assign(speaker=table["speaker"].map(_one_name(parts)))


def _share_ids(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether an id stands for different utterances in the two."""
    columns = ["id", "file", "start", "end", "channel", "text"]
    both = pd.concat([one[columns], other[columns]]).drop_duplicates()
    return not both["id"].is_unique


def _one_name(parts: Sequence[pd.DataFrame]) -> dict[str, str]:
    """A spreadsheet strips the zeros of a whole column, so ``03`` here is ``3`` there.

    Only a table that itself holds both shows them to be two people.
    """
    listed = [pd.Series(part["speaker"].unique()) for part in parts]
    keys = [names.map(speaker_key) for names in listed]
    told_apart = {key for part in keys for key in part[part.duplicated()]}
    first: dict[str, str] = {}
    return {
        name: first.setdefault(spelling(name) if key in told_apart else key, name)
        for name, key in zip(pd.concat(listed), pd.concat(keys), strict=True)
    }
