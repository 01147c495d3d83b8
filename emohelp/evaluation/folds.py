"""Split by speaker, and refuse a split that would make the score meaningless."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emohelp.errors import InputError
from emohelp.evaluation.tables import name_of
from emohelp.learning.classifier import deal

Fold = tuple[np.ndarray, np.ndarray]
MOST_SPEAKERS_LEFT_OUT = 30


def make_folds(
    train: pd.DataFrame, test: pd.DataFrame, count: int | None = None, *, grouped: bool = True
) -> list[Fold]:
    """Row numbers in ``train`` and in ``test`` for each fold. No fold has a speaker in both.

    Speakers that the tables share are left out one at a time, or in ``count`` groups (ten, past 30
    speakers). The other test speakers make one fold, which trains on everything. Without
    ``grouped``, utterances are dealt at random, which leaks, and is there to show by how much.
    """
    if count is not None and count < 2:
        raise InputError(f"invalid number of folds {count}; choose 2 or more")
    known, tested = (table["speaker" if grouped else "id"] for table in (train, test))
    shared = tested.isin(known).to_numpy()
    units = pd.factorize(tested[shared], sort=True)[0]
    total = len(set(units))
    if not grouped:
        units = np.random.default_rng(0).permutation(total)[units]
    numbers = np.full(len(test), -1)
    if total:
        numbers[shared] = deal(units, count or (total if total <= MOST_SPEAKERS_LEFT_OUT else 10))
    return [
        (np.flatnonzero(~known.isin(tested[numbers == fold])), np.flatnonzero(numbers == fold))
        for fold in np.unique(numbers)
    ]


def check_classes(train: pd.DataFrame, test: pd.DataFrame, folds: Sequence[Fold]) -> None:
    """Raise unless every fold can learn every class from other speakers."""
    name, classes = name_of(train), set(train.emotion)
    if len(classes) < 2:
        raise InputError(f"{name}: it has the single class {classes.pop()!r}; two are needed")
    if unknown := set(test.emotion) - classes:
        shared = ",".join(sorted(classes & set(test.emotion)))
        raise InputError(
            f"{name} has no {', '.join(sorted(unknown))} to learn from, but the test data has; "
            + (f"keep the shared classes with --classes {shared}" if shared else "none is shared")
        )
    for rows, _ in folds:
        if len(rows) == 0:
            raise InputError(
                f"{name}: it has a single speaker, {train.speaker.iloc[0]!r}; testing on unseen "
                "speakers needs at least two"
            )
        for emotion in sorted(classes - set(train.emotion.iloc[rows])):
            speakers = train.speaker[train.emotion == emotion].unique()
            raise InputError(
                f"{name}: class {emotion!r} comes from only "
                + ("one speaker" if len(speakers) == 1 else "the speakers of one fold")
                + f" ({', '.join(speakers)}), so it cannot be learned from others; add speakers, "
                "or leave it out with --classes"
            )


def check_duplicates(train: pd.DataFrame, test: pd.DataFrame, folds: Sequence[Fold]) -> None:
    """Raise if the same audio, by its ``fingerprint``, is on both sides of a fold."""
    pairs = set()
    for known, tested in folds:
        twins = train.iloc[known].merge(test.iloc[tested], on="fingerprint")
        for row in twins.itertuples():
            sides = (
                f"{row.file_x} (speaker {row.speaker_x})",
                f"{row.file_y} (speaker {row.speaker_y})",
            )
            pairs.add(" = ".join(sorted(sides)))
    if pairs:
        heading = "identical audio would be both trained and tested on; remove one of each pair:"
        raise InputError("\n  ".join([heading, *sorted(pairs)]))
