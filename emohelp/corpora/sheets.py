"""Read the cells of a manifest, as a spreadsheet or an editor saves it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from emohelp.corpora import cells
from emohelp.corpora.columns import key, meaning
from emohelp.errors import InputError

_TOP = 50  # lines in which the header is looked for
# emohelp writes an apostrophe before what a spreadsheet would run as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+\-@']|\t)")
_MAIN = {"file", "speaker", "emotion", "text"}


def read_sheet(path: Path) -> pd.DataFrame:
    """The cells under the header of a CSV or .xlsx file, as text, by a spreadsheet's row numbers."""
    if path.is_dir():
        raise InputError("this is a folder; `emohelp manifest` makes a table of its recordings")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError("this kind of spreadsheet is not read; save it as .xlsx or 'CSV UTF-8'")
    try:
        first, rows = _workbook(path) if path.suffix.lower() in (".xlsx", ".xlsm") else _csv(path)
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None
    header = [name.strip() for name in rows[0]]
    records = {}
    for number, row in enumerate(rows[1:], first + 1):
        row = [cell.strip() for cell in row]
        if any(row[len(header) :]):
            raise InputError(
                f"row {number} has more cells than the header; "
                "put double quotes around any cell that holds the separator"
            )
        if any(row):
            records[number] = row[: len(header)] + [""] * (len(header) - len(row))
    return pd.DataFrame(list(records.values()), index=list(records), columns=header, dtype=object)


def _fit(names: Sequence[str]) -> tuple[int, int, int]:
    """How well a line would serve as the header."""
    roles = {meaning(name) for name in names[:500]} - {None}
    return len(roles & _MAIN), len(roles), len(_MAIN.intersection(map(key, names)))


def _workbook(path: Path) -> tuple[int, list[list[str]]]:
    """The header's row number, and the rows from it on, in the sheet that holds the table."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
            sheets = pd.read_excel(
                path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
            )
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        raise InputError("this is not a sound .xlsx workbook; save it again") from None
    found = {}
    for name, sheet in sheets.items():
        if rows := [[cells.text(cell) for cell in row] for row in sheet.to_numpy()]:
            top = max(range(len(rows[:_TOP])), key=lambda line: _fit(rows[line]))
            found[name] = top + 1, rows[top:]
    if not found:
        raise InputError("the file is empty")
    fits = {name: min(3, _fit(rows[0])[0]) for name, (_, rows) in found.items()}
    best = [name for name in fits if fits[name] == max(fits.values())]
    if best[1:] and fits[best[0]] > 1:
        raise InputError(f"the sheets {', '.join(best)} each hold a table; save one a file")
    return found[best[0]]


def _csv(path: Path) -> tuple[int, list[list[str]]]:
    """The header's row number, and the rows from it on."""
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError:
        raise InputError("its encoding is not UTF-8 text; save it as 'CSV UTF-8'") from None
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty")
    candidates = [
        (number, delimiter, next(_split([line[: csv.field_size_limit()]], delimiter)))
        for number, line in enumerate(lines[:_TOP], 1)
        for delimiter in ",;\t|"
    ]
    first, delimiter, header = max(candidates, key=lambda line: (_fit(line[2]), bool(line[2])))
    rows = _rows(lines, first, delimiter)
    return first, [header, *([_GUARD.sub("", cell) for cell in row] for row in rows)]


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


def _split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
