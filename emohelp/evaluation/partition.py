"""A partition that comes with the data."""

import pandas as pd

from emohelp.corpora import cells
from emohelp.errors import InputError
from emohelp.evaluation.folds import refuse_shared
from emohelp.evaluation.tables import name_of


def _part(value: object) -> str:
    try:
        return cells.part(cells.text(value))
    except ValueError:
        return str(value)


def partition(table: pd.DataFrame, column: str) -> tuple[pd.DataFrame, pd.DataFrame, str | None]:
    """The rows to train on, those to test on, and the column if it numbers folds instead.

    ``dev`` rows are tested on if there are no ``test`` rows, and are otherwise left unused.
    """
    parts = table[column].map(_part)
    if parts.nunique() < 2:
        raise InputError(f"{name_of(table)}: every row's {column} is {parts.iloc[0]!r}; drop it")
    if not parts.isin(["train", "dev", "test"]).any():
        return table, table, column
    if strange := sorted(set(parts) - {"train", "dev", "test"}):
        raise InputError(f"{name_of(table)}: its {column} {strange[0]!r} is not train, dev or test")
    if "train" not in set(parts):
        raise InputError(f"{name_of(table)}: no row's {column} is train")
    tested = "test" if "test" in set(parts) else "dev"
    refuse_shared(table.assign(**{column: parts})[parts.isin(["train", tested])], column, "speaker")
    train, test = (table[parts == part].reset_index(drop=True) for part in ("train", tested))
    return train, test, None
