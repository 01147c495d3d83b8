"""Split by speaker, and refuse a split that would make the score meaningless."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from emohelp.errors import InputError
from emohelp.evaluation.tables import name_of

Fold = tuple[np.ndarray, np.ndarray]
MOST_SPEAKERS_LEFT_OUT = 30
# With a second column kept apart, the folds are all pairs of a group of speakers and one of values.
GROUPS_WHEN_APART = 5


def make_folds(
    train: pd.DataFrame,
    test: pd.DataFrame,
    count: int | None = None,
    *,
    grouped: bool = True,
    apart: str | None = None,
) -> list[Fold]:
    """Folds that test each row once, with no speaker on both sides.

    Speakers that the tables share are left out one at a time, or in ten groups past 30 speakers.
    The other test speakers make one fold, which trains on everything.

    Parameters
    ----------
    train, test : DataFrame
        Tables with a ``speaker`` column. They may be the same table.
    count : int, optional
        The number of groups of speakers.
    grouped : bool
        If false, utterances are dealt at random, which leaks, and is there to show by how much.
    apart : str, optional
        A column whose values are kept apart too. Speakers and values make five groups each.

    Returns
    -------
    list of (ndarray, ndarray)
        Row numbers in ``train`` and in ``test``.

    Examples
    --------
    >>> table = pd.DataFrame({"speaker": ["a", "a", "b"]})
    >>> make_folds(table, table)
    [(array([2]), array([0, 1])), (array([0, 1]), array([2]))]
    """
    if count is not None and count < 2:
        raise InputError(f"invalid number of folds {count}; choose 2 or more")
    columns = {"speaker" if grouped else "id": count or (GROUPS_WHEN_APART if apart else None)}
    if apart:
        columns.setdefault(apart, GROUPS_WHEN_APART)
    dealt = [_deal(train[name], test[name], n, shuffle=name == "id") for name, n in columns.items()]
    folds = []
    for numbers in np.unique(dealt, axis=1).T:
        met = [
            train[name].isin(test[name][groups == number])
            for name, groups, number in zip(columns, dealt, numbers, strict=True)
        ]
        tested = (np.transpose(dealt) == numbers).all(axis=1)
        folds.append((np.flatnonzero(~np.any(met, axis=0)), np.flatnonzero(tested)))
    return folds


def _deal(known: pd.Series, tested: pd.Series, count: int | None, *, shuffle: bool) -> np.ndarray:
    """A group number for each tested row. Values that training lacks get -1."""
    shared = np.flatnonzero(tested.isin(known))
    units = pd.factorize(tested.iloc[shared], sort=True)[0]
    total = len(set(units))
    numbers = np.full(len(tested), -1)
    numbers[shared] = units
    count = count or (total if total <= MOST_SPEAKERS_LEFT_OUT else 10)
    if count < total:
        splitter = GroupKFold(count, shuffle=shuffle, random_state=0 if shuffle else None)
        for number, (_, rows) in enumerate(splitter.split(units, groups=units)):
            numbers[shared[rows]] = number
    return numbers


def given_folds(table: pd.DataFrame, column: str) -> list[Fold]:
    """A fold for each value of a column that numbers the folds."""
    refuse_shared(table, column, "speaker")
    values = table[column].to_numpy(str)
    return [(np.flatnonzero(values != v), np.flatnonzero(values == v)) for v in np.unique(values)]


def refuse_shared(table: pd.DataFrame, parts: str, column: str) -> None:
    """Raise if a value of ``column`` lies in more than one of the table's given parts."""
    spread = table.groupby(column)[parts].nunique()
    if shared := list(map(str, spread.index[spread > 1])):
        raise InputError(
            f"{name_of(table)}: its column {parts} has the same {column} on both sides "
            f"({', '.join(shared[:10])}), so the score would flatter; move each to one side, or "
            "drop the column to get folds by speaker"
        )


def check_folds(
    train: pd.DataFrame, test: pd.DataFrame, folds: Sequence[Fold], target: str = "emotion"
) -> None:
    """Raise unless every fold can learn every class, or the rating, from other speakers."""
    name, classes = name_of(train), set(train[target])
    if len(classes) < 2:
        raise InputError(f"{name}: it has the single class {classes.pop()!r}; two are needed")
    if any(len(rows) == 0 for rows, _ in folds):
        if train.speaker.nunique() > 1:
            raise InputError(f"{name}: with that column kept apart, a fold has nothing to train on")
        raise InputError(
            f"{name}: it has a single speaker, {train.speaker.iloc[0]!r}; testing on unseen "
            "speakers needs at least two"
        )
    if target != "emotion":
        return
    if unknown := set(test.emotion) - classes:
        shared = ",".join(sorted(classes & set(test.emotion)))
        raise InputError(
            f"{name} has no {', '.join(sorted(unknown))} to learn from, but the test data has; "
            + (f"keep the shared classes with --classes {shared}" if shared else "none is shared")
        )
    for rows, _ in folds:
        for emotion in sorted(classes - set(train.emotion.iloc[rows])):
            speakers = train.speaker[train.emotion == emotion].unique()
            raise InputError(
                f"{name}: class {emotion!r} comes from only "
                + ("one speaker" if len(speakers) == 1 else "the rows that one fold leaves out")
                + f" ({', '.join(speakers[:10])}), so it cannot be learned from others; add "
                "speakers, or leave it out with --classes"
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
