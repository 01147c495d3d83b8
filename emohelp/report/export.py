"""Write tables for other programs."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emohelp.storage import replacing

# What a spreadsheet would run as a formula. An apostrophe is escaped too, so that reading is exact.
_RISKY = r"^(?=\s*[=+\-@]|[\t\r'])"


def write_csv(table: pd.DataFrame, destination: Any) -> None:
    """Write CSV in which text stays text: a cell that could be a formula gets a leading ``'``."""
    texts = {
        name: table[name].astype(object).replace(_RISKY, "'", regex=True)
        for name in table.select_dtypes(exclude="number")
    }
    table.assign(**texts).to_csv(destination, index=False, lineterminator="\n")


def read_texts(path: Path) -> pd.DataFrame:
    """What :func:`write_csv` wrote, with every cell as the text that it was."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return table.apply(lambda column: column.str.removeprefix("'"))


def write_features(table: pd.DataFrame, path: str | Path) -> None:
    """Save features as ``.csv``, or as ``.npz`` with ``files``, ``names`` and ``features``."""
    with replacing(path) as draft:
        if draft.suffix.lower() == ".csv":
            write_csv(table, draft)
            return
        values = table.drop(columns="file")
        with draft.open("wb") as file:
            names = values.columns.to_numpy(str)
            np.savez(file, files=table.file.to_numpy(str), names=names, features=values.to_numpy())
