"""Small choices about data that several chapters share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from emohelp import corpora
from emohelp.environment import is_demo
from emohelp.errors import InputError
from emohelp.features.clips import as_clips

FIVE = ["anger", "happiness", "sadness", "neutral", "boredom"]
FOUR = FIVE[:4]


def title(data: str) -> str:
    """What to call a corpus or a manifest on a page."""
    if data not in corpora.CORPORA:
        return Path(data).stem
    return "synthetic " * is_demo() + corpora.CORPORA[data].label


def choose_classes(given: Sequence[str], *data: str) -> list[str]:
    """The given classes; or else those that all data share, of Kalinli's five for named corpora."""
    if given:
        return list(given)
    shared = FIVE if all(name in corpora.CORPORA for name in data) else None
    for name in data:
        present = corpora.classes_of(corpora.load(name))
        shared = present if shared is None else [label for label in shared if label in present]
    if shared is None or len(shared) < 2:
        raise InputError(f"{' and '.join(map(title, data))} share fewer than two classes")
    return shared


def example(table: pd.DataFrame, number: int) -> tuple[pd.Series, np.ndarray]:
    """A row of a table, and its trimmed speech: at most 6 s, which is what a figure can show."""
    if number >= len(table):
        raise InputError(f"invalid utterance {number}; choose from 0 to {len(table) - 1}")
    samples = as_clips(table.iloc[[number]])[0].pieces()[0].samples
    return table.iloc[number], samples[:96_000]


def contrasting_turns(table: pd.DataFrame) -> list[tuple[pd.Series, np.ndarray]]:
    """Examples of anger and of neutral, or of the first two classes, by one speaker if possible."""
    classes = corpora.classes_of(table)
    first, second = ("anger", "neutral") if {"anger", "neutral"} <= set(classes) else classes[:2]
    one = table[table.emotion == first]
    others = table[table.emotion == second].sort_values(
        "speaker", key=lambda names: names != one.speaker.iloc[0], kind="stable"
    )
    return [example(one, 0), example(others, 0)]


def language(data: str) -> str:
    """A corpus's language, or that of a manifest's first row. An unnamed one is its own."""
    if data in corpora.CORPORA:
        return corpora.CORPORA[data].language
    return corpora.load(data).language.iloc[0] or data


def relation(first: str, second: str) -> str:
    """What differs between two corpora."""
    makers = {getattr(corpora.CORPORA.get(name), "family", name) for name in (first, second)}
    if language(first) == language(second):
        return "recording alone"
    return "language alone" if len(makers) == 1 else "both"


def at_most(data: corpora.Data, count: int, classes: Sequence[str] | None = None) -> pd.DataFrame:
    """A fixed random sample of utterances, with the classes in their proportions."""
    table = corpora.load(data, classes)
    if len(table) <= count:
        return table
    sample = table.groupby("emotion").sample(frac=count / len(table), random_state=0)
    return sample.sort_index().reset_index(drop=True)
