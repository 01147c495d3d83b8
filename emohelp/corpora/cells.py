"""Read one cell of a user's table. Each reader raises ValueError with what is wrong with it."""

import math
import re
import unicodedata
from datetime import timedelta

import pandas as pd

from emohelp.corpora.emotions import normalise_emotion

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "\\n", "-", "--"}
_MISSING |= {"–", "—", "?", ".", "#value!", "#ref!", "#name?", "#div/0!", "#null!", "#num!"}
_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?"
_AMOUNT = re.compile(rf"\+?({_DECIMAL}) ?(ms|s|secs?|seconds?)?")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d*)?)")
_SEXES = {"f": "female", "female": "female", "m": "male", "male": "male"}
_SIDES = {"left": 1, "l": 1, "a": 1, "right": 2, "r": 2, "b": 2}
_MIXES = {"", "mix", "mixed", "both", "all", "mono", "stereo"}
PARTS = {
    **dict.fromkeys(("train", "training", "trn"), "train"),
    **dict.fromkeys(
        ("dev", "devel", "develop", "development", "val", "valid", "validation"), "dev"
    ),
    **dict.fromkeys(("test", "testing", "tst", "eval", "evaluation"), "test"),
}


def text(cell: object) -> str:
    """A cell as a manifest would hold it: nothing for a missing value, and 3 for 3.0."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()} s"
    return str(cell).removesuffix(".0")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def number(cell: str) -> float:
    """A number with a decimal point or comma, or NaN for anything else."""
    cell = cell.strip().lower().replace("−", "-")
    return float(cell.replace(",", ".")) if re.fullmatch(f"[-+]?{_DECIMAL}", cell) else math.nan


def _require(cell: str) -> None:
    if is_missing(cell):
        state = f"is {cell!r}, which stands for a missing value" if cell.strip() else "is empty"
        raise ValueError(f" {state}; fill it in or delete the row")


def rating(cell: str) -> float:
    _require(cell)
    if math.isnan(value := number(cell)):
        raise ValueError(f", {cell!r}, is not a number such as 2.5 or 2,5")
    return value


def label(cell: str) -> str:
    _require(cell)
    return normalise_emotion(cell)


def speaker(cell: str) -> str:
    if cell.strip() not in ("NA", "Na", "Nan", "nat", "Nat", "NAT"):  # people are called so
        _require(cell)
    return cell.strip()


def seconds(cell: str, unit: float = 1) -> float:
    """A time in seconds. ``unit`` is the seconds that a bare 1 stands for."""
    if cell.strip() in ("", "NaT"):  # an unknown time, such as n/a, is not the file's edge
        return math.nan
    if amount := _AMOUNT.fullmatch(cell.strip().lower()):
        return number(amount[1]) * {None: unit, "ms": 0.001}.get(amount[2], 1)
    if clock := _CLOCK.fullmatch(cell.strip()):
        days, hours, minutes, rest = (number(part or "0") for part in clock.groups())
        return ((days * 24 + hours) * 60 + minutes) * 60 + rest
    raise ValueError(f", {cell!r}, is not a time such as 1.5, 1,5, 0:25 or 00:01:02.5")


def channel(cell: str) -> float:
    """A channel counted from 1, or NaN for the mix."""
    word = re.sub(r"^ch(an(nel)?)?[ _-]?", "", cell.strip().lower())
    if word in _MIXES:
        return math.nan
    value = float(_SIDES.get(word) or number(word))
    if value == 0:
        raise ValueError(
            " is 0, but channels count from 1; add 1 to every row's, or write left and right"
        )
    if not (value > 0 and value.is_integer()):
        raise ValueError(
            f", {cell!r}, is not 1, 2, left, right, A or B; "
            "rename the column if it is not the recording's channel"
        )
    return value


def sex(cell: str) -> str:
    return _SEXES.get(cell.strip().lower(), "")


def part(cell: str) -> str:
    """``train``, ``dev`` or ``test``, or nothing for an empty cell."""
    if is_missing(cell):
        return ""
    if found := PARTS.get(re.sub(r"[ _-]?(set|data)$", "", cell.strip().lower())):
        return found
    raise ValueError(
        f", {cell!r}, is not train, dev or test; rename the column if it is not a partition "
        "(for folds of your own, call it fold and give --split fold)"
    )


def spelling(name: str) -> str:
    """A name without what no one means by it: letter case, spacing, and the .0 of a number."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name)


def speaker_key(name: str) -> str:
    """A spelling without the leading zeros that a spreadsheet strips from a number."""
    return re.sub(r"^0+(?=\d+$)", "", spelling(name))
