"""Write tables for other programs, and never over a file that is something else."""

from __future__ import annotations

import csv
import re
import warnings
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np

from emohelp.errors import InputError
from emohelp.storage import replacing

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# What a spreadsheet would run as a formula. An apostrophe is escaped too, so that reading is exact.
_RISKY = re.compile(r"^(?=\s*[=+\-@]|[\t\r'])")
# Stands in the metadata of each picture that we save.
_MARK = "Drawn by emohelp"
PREDICTION_COLUMNS = ["file", "fold", "speaker"]


def as_text(cell: object) -> object:
    """A cell that a spreadsheet will not run: text that could be a formula gets a leading ``'``."""
    return _RISKY.sub("'", cell) if isinstance(cell, str) else cell


def write_csv(table: pd.DataFrame, destination: Path | TextIO) -> None:
    """Write CSV in which text stays text."""
    import pandas as pd

    safe = table.copy(deep=False)
    for place, kind in enumerate(table.dtypes):
        if kind.kind not in "biuf":
            safe.isetitem(place, pd.Series(map(as_text, table.iloc[:, place]), table.index, object))
    header = list(map(as_text, table.columns))
    safe.to_csv(
        destination, header=header, index=False, lineterminator="\n", errors="backslashreplace"
    )


def read_texts(path: Path) -> pd.DataFrame:
    """What :func:`write_csv` wrote, with every cell as the text that it was."""
    import pandas as pd

    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    table.columns = table.columns.str.removeprefix("'")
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


def write_predictions(table: pd.DataFrame, path: str | Path) -> None:
    """Save a result's rows, with the file, the fold and the answers first."""
    table = table if "fold" in table else table.assign(fold=1)
    first = [*PREDICTION_COLUMNS, *table.filter(regex="^(system|emotion|predicted|p_.*)$")]
    unused = [name for name in table if table[name].replace("", None).isna().all()]
    rest = [name for name in table if name not in first + unused]
    with replacing(path) as draft:
        write_csv(table[first + rest], draft)


def write_picture(figure: Figure, path: str | Path) -> None:
    """Save a figure in the format of its extension, marked as ours."""
    with replacing(path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script the font lacks
        kind = draft.suffix.lower()
        mark = {"Software" if kind == ".png" else "Creator": _MARK}
        options = {"pil_kwargs": {"comment": _MARK}} if kind == ".jpg" else {"metadata": mark}
        figure.savefig(draft, dpi=150, **options)  # type: ignore[arg-type]


def check_replaceable(path: str | Path, kind: str) -> None:
    """Raise if ``path`` holds anything but our own ``features``, ``predictions`` or ``picture``."""
    path = Path(path)
    is_ours = {"features": _is_features, "predictions": _is_predictions, "picture": _is_picture}
    if path.is_dir() or (path.exists() and path.stat().st_size and not is_ours[kind](path)):
        raise InputError(f"{path}: it exists and is not emohelp's {kind}; choose another name")


def _header(path: Path) -> list[str]:
    with path.open(encoding="utf-8", errors="replace") as file:
        return next(csv.reader([file.readline(1 << 20).replace("\0", "")[:500_000]]), [])


def _is_features(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return sorted(archive.namelist()) == ["features.npy", "files.npy", "names.npy"]
    # Someone may have added labels to it, which are plain words. Each of our names has two parts.
    first, *names = _header(path) or [""]
    ours = re.compile(r"[\w\[\].-]+_[\w\[\].-]+")
    labelled = any(re.search("speaker|emotion|label", name, re.IGNORECASE) for name in names)
    return first == "file" and len(names) > 500 and all(map(ours.fullmatch, names)) and not labelled


def _is_predictions(path: Path) -> bool:
    header = _header(path)
    return header[: len(PREDICTION_COLUMNS)] == PREDICTION_COLUMNS and "predicted" in header


def _is_picture(path: Path) -> bool:
    return _MARK.encode() in path.read_bytes()
