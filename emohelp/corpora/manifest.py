"""Read a user's manifest, as a spreadsheet or an editor saves it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from emohelp.corpora.emotions import normalise_emotion
from emohelp.errors import InputError

COLUMNS = ("file", "speaker", "emotion", "language", "text", "start", "end", "sex")
_SEXES = {"f": "female", "female": "female", "m": "male", "male": "male"}
_SECONDS = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
_SHOWN = 5


def read_manifest(path: Path) -> pd.DataFrame:
    """A row per utterance. Faulty rows are reported together, numbered as a spreadsheet does."""
    try:
        rows, faults = [], []
        for number, cells in _records(_text(path)):
            try:
                rows.append(_utterance(cells, path.parent))
            except InputError as error:
                faults.append(f"row {number}: {error}")
        if faults:
            more = [f"and {len(faults) - _SHOWN} more rows"] * (len(faults) > _SHOWN)
            raise InputError("\n  ".join(faults[:_SHOWN] + more))
        if not rows:
            raise InputError("there are no rows under the header")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; check the path") from None
    ids = [f"{path.stem}-{count}" for count in range(1, len(rows) + 1)]
    return pd.DataFrame(rows).assign(id=ids, corpus=path.stem)


def _text(path: Path) -> str:
    if path.is_dir():
        raise InputError("this is a folder; give a CSV file of file, speaker and emotion")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("its encoding is not UTF-8 text; save it as 'CSV UTF-8'") from None


def _records(text: str) -> list[tuple[int, dict[str, str]]]:
    """Each row that is not empty, with its number, as column -> cell."""
    lines = io.StringIO(text).readlines()
    first, delimiter, header = _find_header(lines)
    records = []
    for number, row in enumerate(_rows(lines, first, delimiter), first + 1):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            raise InputError(
                f"row {number} has more cells than the header; "
                f"put double quotes around any cell that holds {delimiter!r}"
            )
        if any(cells):
            cells += [""] * (len(header) - len(cells))
            records.append((number, dict(zip(header, cells, strict=False))))
    if "text" in header and not any(record.get("file") for _, record in records):
        for _, record in records:
            record.pop("file", None)
    return records


def _rows(lines: list[str], first: int, delimiter: str) -> list[list[str]]:
    """Stray quotes pass within a line, but not where they would swallow the rows below."""
    body = lines[first:]
    with suppress(csv.Error):
        if len(rows := list(_split(body, delimiter))) == len(body):
            return rows
    rows = []
    try:
        rows.extend(_split(body, delimiter, strict=True))
    except csv.Error:
        raise InputError(
            f"row {first + len(rows) + 1}: a double quote is unmatched; close it or delete it"
        ) from None
    return rows


def _split(lines: list[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The number, delimiter and names of the line near the top that names the most columns."""
    candidates = [
        (number, delimiter, [cell.strip().lower() for cell in next(_split([line], delimiter))])
        for number, line in enumerate((line[: csv.field_size_limit()] for line in lines[:50]), 1)
        for delimiter in ",;\t"
    ]
    if not candidates:
        raise InputError("the file is empty")
    number, delimiter, header = max(candidates, key=lambda line: len({*line[2]} & {*COLUMNS}))
    needed = ["speaker", "emotion"] if "text" in header else ["file", "speaker", "emotion"]
    if missing := [name for name in needed if name not in header]:
        raise InputError(
            f"missing column {', '.join(missing)}; the header must name file, speaker and "
            f"emotion, between commas, semicolons or tabs, but it reads {lines[number - 1][:200]!r}"
        )
    if twice := [name for name in COLUMNS if header.count(name) > 1]:
        raise InputError(f"the column {twice[0]} stands twice in the header; rename one")
    return number, delimiter, header


def _utterance(cells: dict[str, str], base: Path) -> dict[str, str | float]:
    # A turn in which no word was recognised is a turn still, so text may be empty.
    for column in ("file", "speaker", "emotion"):
        if cells.get(column) == "":
            raise InputError(f"its {column} is empty; fill it in or delete the row")
    start, end = _seconds(cells, "start"), _seconds(cells, "end")
    if end <= start or end == 0:
        raise InputError(f"its end, {cells['end']}, is not after its start")
    return {
        "file": _recording(cells["file"], base) if "file" in cells else "",
        "start": start,
        "end": end,
        "speaker": cells["speaker"],
        "emotion": normalise_emotion(cells["emotion"]),
        "language": cells.get("language", "").title(),
        "sex": _SEXES.get(cells.get("sex", "").lower(), ""),
        "text": cells.get("text", ""),
    }


def _seconds(cells: dict[str, str], column: str) -> float:
    if not (cell := cells.get(column)):
        return math.nan
    if not _SECONDS.fullmatch(cell):
        raise InputError(f"its {column}, {cell!r}, is not a number of seconds such as 1.5 or 1,5")
    return float(cell.replace(",", "."))


def _recording(cell: str, base: Path) -> str:
    path = base.absolute() / Path(cell.replace("\\", "/"))
    if not path.is_file():
        raise InputError(f"there is no file {path}; paths start from the manifest's folder")
    return str(path.resolve())
