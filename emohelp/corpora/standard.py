"""Bring a user's table to the standard columns, or say which cells stand in the way."""

import math
import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from emohelp.corpora import cells
from emohelp.corpora.columns import COLUMNS, choose, key, meaning
from emohelp.corpora.conflicts import refuse_rows
from emohelp.corpora.paths import Locator
from emohelp.errors import InputError

_MOST_CODES = 30  # more whole numbers than this are a scale, not the codes of classes
_DAY = 86_400
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4}")


def standardise(
    frame: pd.DataFrame, name: str, locate: Locator, target: str, *, from_file: bool = False
) -> pd.DataFrame:
    """The standard columns and then the table's own, by row number. ``name`` is its corpus."""
    sheet = _Sheet(frame, target)
    sheet.require()
    corpus = sheet.take("corpus", lambda cell: cell.strip() or name)
    start, end = sheet.span()
    rated = target != "emotion"
    files = sheet.files(locate, corpus)
    table = {
        "corpus": corpus,
        "file": files,
        "start": start,
        "end": end,
        "channel": sheet.channels(files),
        "speaker": _one_spelling(sheet.take("speaker", cells.speaker)),
        "emotion": sheet.take("emotion", _any_label) if rated else sheet.classes(),
        "language": sheet.take("language", lambda cell: cell.strip().title()),
        "sex": sheet.take("sex", cells.sex, keep=True),
        "text": sheet.take("text", str),
        "listeners": sheet.listeners(),
    }
    extras = sheet.split(corpus)
    if sheet.find("sentence"):
        extras["sentence"] = sheet.take("sentence", str)
    # These two change what is heard. In a file they can only be the user's notes.
    if not from_file and sheet.find("distortion"):
        extras["distortion"] = sheet.take("distortion", str)
    if not from_file and "syllables" in sheet.own and _are_spans(sheet.own["syllables"]):
        extras["syllables"] = sheet.own.pop("syllables")
    if rated:
        extras[target] = sheet.read(sheet.target, cells.rating)
    refuse_rows(sorted(sheet.faults.items()))
    table["id"] = sheet.ids(table, extras.get("distortion"), name)
    return pd.DataFrame({column: table[column] for column in COLUMNS} | sheet.rest(extras))


def recordings_of(frame: pd.DataFrame) -> pd.DataFrame:
    """Read only what says which sound each row is, for a table that needs no labels.

    Parameters
    ----------
    frame : DataFrame
        With a manifest's columns, which may be in its index.

    Returns
    -------
    DataFrame
        The same rows in the same order, numbered from 0. ``file`` (as written; empty if there is
        none), ``start``, ``end`` and ``channel`` are as :func:`load` has them. The rest is untouched.

    Examples
    --------
    >>> recordings_of(pd.DataFrame({"path": ["a.wav"], "onset": ["1:05"]}))
        file  start  end  channel
    0  a.wav   65.0  NaN      NaN
    """
    sheet = _Sheet(frame, "emotion")
    files = sheet.take("file", str)
    start, end = sheet.span()
    table = {"file": files, "start": start, "end": end, "channel": sheet.channels(files)}
    refuse_rows(sorted(sheet.faults.items()), "the table: ")
    rest = {f"own_{name}" if name in table else name: values for name, values in sheet.own.items()}
    return pd.DataFrame(table | rest).reset_index(drop=True)


class _Sheet:
    """A table being read: the columns that have no role yet, and the faults found so far."""

    def __init__(self, frame: pd.DataFrame, target: str) -> None:
        frame = _flat(frame)
        self.rows = frame.index
        self.own = _by_name(frame)
        self.order = list(self.own)
        self.faults: dict[int, str] = {}
        self.target = target if target == "emotion" else self._find_target(target)

    def _find_target(self, target: str) -> str:
        if target in COLUMNS and target != "listeners":
            raise InputError(f"{target} cannot be the target; choose a column of ratings")
        for name in (target, *self.own):
            if name in self.own and key(name) == key(target):
                return name
        raise InputError(f"missing column {target}; the columns are {', '.join(self.own)}")

    def find(self, role: str, fits: Callable[[list[str]], bool] | None = None) -> str | None:
        """The column in a role. Under another name than the role's, its cells must fit too."""
        names = [
            name
            for name in self.own
            if key(name) == role
            or (name != self.target and meaning(name) == role)
            and (fits is None or fits(self._filled(name)))
        ]
        return choose(role, names)

    def _filled(self, name: str) -> list[str]:
        return [cell for cell in _distinct(self.own[name])[1] if not cells.is_missing(cell)]

    def require(self) -> None:
        needed = ["speaker"] if self.find("text") else ["file", "speaker"]
        needed += ["emotion"] * (self.target == "emotion")
        if missing := [role for role in needed if not self.find(role)]:
            ratings = ", or name a column of ratings with --target" * ("emotion" in missing)
            raise InputError(
                f"missing column {', '.join(missing)}; the header must name file, speaker and "
                f"emotion{ratings}, but it reads {','.join(self.own)[:200]!r}"
            )
        if self.rows.empty:
            raise InputError("there are no rows under the header")

    def blame(self, rows: pd.Series, fault: str) -> None:
        for row in self.rows[rows]:
            self.faults.setdefault(row, fault)

    def read(self, name: str | None, reader: Callable[[str], object], lead: str = "") -> pd.Series:
        """A column through ``reader``, which sees each distinct cell once. None is an empty one."""
        codes, distinct = (
            _distinct(self.own[name]) if name else (np.zeros(len(self.rows), int), [""])
        )
        values, faults = [], {}
        for code, cell in enumerate(distinct):
            try:
                values.append(reader(cell))
            except ValueError as error:
                values.append(math.nan)
                faults[code] = (lead or f"its {name}{{}}").replace("{}", str(error))
        for position in np.flatnonzero(np.isin(codes, list(faults))):
            self.faults.setdefault(self.rows[position], faults[codes[position]])
        try:
            column = pd.Series(values)
        except UnicodeEncodeError:  # pandas's text type cannot hold a Latin-1 file name
            column = pd.Series(values, dtype=object)
        return column.take(codes).set_axis(self.rows)

    def take(
        self, role: str, reader: Callable[[str], object], *, keep: bool = False, lead: str = ""
    ) -> pd.Series:
        """Read the column in a role. With ``keep``, it also stays under a name of the user's."""
        name = self.find(role)
        values = self.read(name, reader, lead)
        if name and not (keep and key(name) != role):
            del self.own[name]
        return values

    def files(self, locate: Locator, corpus: pd.Series) -> pd.Series:
        name = self.find("file")
        texts_alone = name and key(name) != "file" and "text" in map(key, self.own)
        if name and texts_alone and not any(_reads(locate, cell) for cell in self._filled(name)):
            return self.read(None, str)  # the column only says where each text came from
        files = self.take("file", locate, lead="{}")
        empty = _gaps(files, corpus) if self.find("text") else files == ""
        self.blame(empty, "its file is empty; fill it in or delete the row")
        return files

    def channels(self, files: pd.Series) -> pd.Series:
        name = self.find("channel")
        unclear = name and not all(_reads(cells.channel, cell) for cell in self._filled(name))
        if unclear and all(map(_is_mono, files.dropna().unique())):
            return self.read(None, cells.channel)  # such as "phone": there is nothing to choose
        return self.take("channel", cells.channel)

    def classes(self) -> pd.Series:
        name = self.find("emotion")
        labels = self.take("emotion", cells.label)
        numbers = {label: cells.number(label) for label in labels.dropna().unique()}
        numbers = {label: value for label, value in numbers.items() if not math.isnan(value)}
        if len(numbers) <= _MOST_CODES:
            numbers = {label: value for label, value in numbers.items() if not value.is_integer()}
        cure = "call the column rating and give --target rating"
        for label in numbers:
            self.blame(
                labels == label,
                f"its {name}, {label}, is a rating and not a class; to learn ratings, "
                + (cure if key(name) == "emotion" else f"give --target {name}"),
            )
        return labels

    def span(self) -> tuple[pd.Series, pd.Series]:
        first, last = self.find("start", _are_times), self.find("end", _are_times)
        pair = {key(first), key(last)} & {"from", "to"}
        if pair and not (len(pair) == 2 and self._within_a_day(first, last)):  # a caller's number
            first, last = (None if key(name) in pair else name for name in (first, last))
        offset = None if first and last else self.find("offset", _are_times)
        if offset and first:
            last = offset  # as in onset and offset
        elif offset and (last or self.find("duration")):
            first = offset
        elif offset:
            raise InputError(f"the column {offset} could be the start or the end; rename it")
        start, end = self._times(first), self._times(last)
        if first and not last and (length := self.find("duration")):
            end = start.fillna(0) + self._times(length)
        for row in self.rows[end <= start.fillna(0)]:
            self.faults.setdefault(row, f"its end, {end[row]:g}, is not after its start")
        for name in filter(None, (first, last)):
            del self.own[name]
        return start, end

    def _within_a_day(self, *names: str | None) -> bool:
        times = [cell for name in filter(None, names) for cell in self._filled(name)]
        return all(_reads(cells.seconds, cell) and cells.seconds(cell) < _DAY for cell in times)

    def _times(self, name: str | None) -> pd.Series:
        if re.search("(sample|frame)s?$", key(name)):
            raise InputError(f"the column {name} is not in seconds; give start and end in seconds")
        in_milliseconds = re.search("(?<!ss)(ms|msec|millis(econds?)?)$", key(name))
        return self.read(name, partial(cells.seconds, unit=0.001 if in_milliseconds else 1))

    def listeners(self) -> pd.Series:
        name = self.find("listeners")
        if name and all(0 <= cells.number(cell) <= 1 for cell in self._filled(name)):
            values = self.read(name, cells.number)
            if name != self.target:
                del self.own[name]
            return values
        return self.read(None, cells.number)

    def split(self, corpus: pd.Series) -> dict[str, pd.Series]:
        name = self.find("split", lambda filled: any(_reads(cells.part, cell) for cell in filled))
        if not name:
            return {}
        words = {cell.strip().lower() for cell in self._filled(name)}
        tuning = {"eval", "evaluation"} if words & {"test", "testing"} else set()
        parts = self.read(name, lambda cell: "dev" if cell.lower() in tuning else cells.part(cell))
        self.blame(_gaps(parts, corpus), f"its {name} is empty; fill it in or delete the row")
        if key(name) == "split":
            del self.own[name]
        return {"split": parts}

    def ids(
        self, table: dict[str, pd.Series], distortion: pd.Series | None, name: str
    ) -> pd.Series:
        """The table's own ids if they tell its utterances apart, or else numbers."""
        utterances = pd.DataFrame({c: table[c] for c in ("file", "start", "end", "channel")})
        if given := self.find("id"):
            ids = self.read(given, str.strip)
            named = utterances.assign(id=ids, speaker=table["speaker"], text=table["text"])
            if (ids != "").all() and named.drop_duplicates()["id"].is_unique:
                del self.own[given]
                return ids
        numbers = pd.Series(np.arange(1, len(self.rows) + 1), self.rows)
        return f"{name}-" + numbers.astype(str)

    def rest(self, extras: dict[str, pd.Series]) -> dict[str, pd.Series]:
        """The other columns in their order. One whose name is taken becomes ``own_<name>``."""
        taken = {*COLUMNS, "distortion", "syllables"}
        rest = {}
        for name in self.order:
            extra = next((extra for extra in extras if key(extra) == key(name)), None)
            if extra and (name not in self.own or name == self.target):
                rest[extra] = extras[extra]
            elif name in self.own:
                rest[f"own_{name}" if key(name) in taken else name] = self.own[name]
        return {name: values for name, values in (rest | extras).items() if name not in COLUMNS}


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Move a named index, as audformat has, into the columns, and number the rows."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(levels)
    numbered = pd.api.types.is_integer_dtype(frame.index) and frame.index.is_unique
    return frame if numbered else frame.reset_index(drop=True)


def _by_name(frame: pd.DataFrame) -> dict[str, pd.Series]:
    columns: dict[str, pd.Series] = {}
    for number, (label, values) in enumerate(frame.items(), 1):
        name = str(label).strip()
        if name in columns and meaning(name) in COLUMNS:
            raise InputError(f"the column {name} stands twice in the header; rename one")
        if name and name not in columns:
            columns[name] = values
        elif name or (values != "").any():
            columns[f"{name or 'column'}_{number}"] = values
    return columns


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the column's distinct cells, and those as text."""
    seen: dict[str, int] = {}
    codes = [seen.setdefault(cells.text(cell), len(seen)) for cell in column.tolist()]
    return np.array(codes, dtype=int), list(seen)


def _reads(reader: Callable[[str], object], cell: str) -> bool:
    try:
        reader(cell)
    except ValueError:
        return False
    return True


def _are_times(filled: list[str]) -> bool:
    """A call log's ``start_time`` is a date, and a phonetician's ``onset`` a sound."""
    return not filled or any(re.search(r"\d", cell) and not _DATE.match(cell) for cell in filled)


def _is_mono(file: str) -> bool:
    from emohelp.audio.files import channel_count

    return not file or (_reads(channel_count, file) and channel_count(file) == 1)


def _are_spans(column: pd.Series) -> bool:
    return all(isinstance(cell, tuple | list | np.ndarray) for cell in column.dropna())


def _any_label(cell: str) -> str:
    return "" if cells.is_missing(cell) else cells.label(cell)


def _gaps(values: pd.Series, corpus: pd.Series) -> pd.Series:
    """The empty cells of corpora that have filled ones too."""
    empty = values == ""
    return empty & ~empty.groupby(corpus).transform("all")


def _one_spelling(speakers: pd.Series) -> pd.Series:
    first: dict[str, str] = {}
    names = speakers.dropna().unique()
    return speakers.map({name: first.setdefault(cells.spelling(name), name) for name in names})
