"""Extract a table's features, and settle what becomes of the recordings that cannot be used."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emohelp import corpora
from emohelp.errors import BatchError, InputError, NoSpeechError
from emohelp.evaluation.folds import Fold, check_duplicates
from emohelp.evaluation.tables import name_of, through
from emohelp.features.clips import as_clips
from emohelp.features.extractor import Extractor, fingerprint
from emohelp.parallel import run_all


@dataclass(frozen=True)
class Screened:
    """The usable rows, each extractor's features of them, and why the other rows are gone."""

    table: pd.DataFrame
    features: list[np.ndarray]
    skipped: tuple[str, ...]


def screen(
    table: pd.DataFrame,
    extractors: Sequence[Extractor],
    recipes: Sequence[str] = ("",),
    *,
    skip_bad: bool,
) -> Screened:
    """Features hold a block of the usable rows for each recipe, one after the other."""
    found = [extractor.attempt(through(table, *recipes)) for extractor in extractors]
    problems = {
        number % len(table): row
        for rows in found
        for number, row in enumerate(rows)
        if isinstance(row, InputError)
    }
    usable = usable_rows(table, problems, skip_bad=skip_bad)
    kept = np.flatnonzero(np.tile(usable, len(recipes)))
    features = []
    for extractor in extractors:
        rows = found.pop(0)
        features.append(extractor.stack([rows[number] for number in kept]))
    return Screened(
        table[usable].reset_index(drop=True), features, tuple(map(str, problems.values()))
    )


def usable_rows(
    table: pd.DataFrame, problems: dict[int, InputError], *, skip_bad: bool
) -> np.ndarray:
    """A mask without the problem rows. Unasked, only a named corpus's turns without speech go."""
    named = table.corpus.isin(list(corpora.CORPORA)).to_numpy()
    excused = all(named[row] and isinstance(why, NoSpeechError) for row, why in problems.items())
    messages = list(map(str, problems.values()))
    if len(problems) == len(table):
        raise BatchError(messages)
    if not (skip_bad or excused):
        raise BatchError(messages, advice=f"to go on with the rest of {name_of(table)}: --skip-bad")
    return ~np.isin(np.arange(len(table)), list(problems))


def refuse_duplicates(
    extractor: Extractor, train: pd.DataFrame, test: pd.DataFrame, folds: Sequence[Fold]
) -> None:
    """Raise if a fold has the same audio on both sides. After extraction this decodes nothing."""
    if not (train.file.all() and test.file.all()):
        return

    def marked(table: pd.DataFrame) -> pd.DataFrame:
        def mark(number: int) -> str:
            try:
                return fingerprint(clips[number], extractor.trimmed)
            except InputError:  # a system that reads only the text never met this recording
                return f"{id(table)} {number}"

        clips = as_clips(table)
        prints = run_all(mark, range(len(clips)), "Duplicates")
        return table[["file", "speaker"]].assign(fingerprint=prints)

    known = marked(train)
    check_duplicates(known, known if test is train else marked(test), folds)
