"""The notebooks' parameters. A name means the same in every notebook, and is checked here."""

import ast
import difflib
import json
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from emohelp import corpora
from emohelp.errors import InputError, require_choice
from emohelp.systems import SYSTEMS

Parameters = dict[str, Any]
Check = Callable[[str, Any], Any]


def declared(notebook: Path) -> Parameters:
    """The names and defaults in a notebook's ``parameters`` cell."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", ())]
    return assignments("".join(tagged[0]["source"])) if tagged else {}


def assignments(source: str) -> Parameters:
    """The values in a cell of ``name = literal`` lines."""
    lines = [line for line in ast.parse(source).body if isinstance(line, ast.Assign)]
    return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in lines}


def checked(given: Mapping[str, object], known: Collection[str]) -> Parameters:
    """Parameters in their proper types. Text from a command line is converted."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            raise InputError(
                f"unknown parameter {name!r}{f' (did you mean {close[0]}?)' if close else ''}; "
                f"choose from {', '.join(sorted(known))}"
            )
    return {name: CHECKS[name](name, value) for name, value in given.items()}


def _number(kind: type, low: float, high: float) -> Check:
    def check(name: str, value: Any) -> Any:
        try:
            number: Any = float(value) if isinstance(value, str) else value
        except ValueError:
            number = None
        valid = type(number) in (int, float)
        if not (valid and low <= number <= high and kind(number) == number):
            what = "a whole number" if kind is int else "a number"
            raise InputError(f"invalid {name} {value!r}; choose {what} from {low} to {high}")
        return kind(number)

    return check


def _one_of(choices: Collection[str]) -> Check:
    def check(name: str, value: Any) -> Any:
        require_choice(name, value, choices)
        return value

    return check


def _several(check: Check, *, empty: bool = False) -> Check:
    def check_each(name: str, value: Any) -> list[Any]:
        if isinstance(value, str):
            value = [part.strip(" '\"") for part in value.strip("[]").split(",") if part.strip()]
        values = value if isinstance(value, list | tuple) else [value]
        if not values and not empty:
            raise InputError(
                f"invalid {name}: give at least one value, with commas between several"
            )
        return list(dict.fromkeys(check(name, item) for item in values))

    return check_each


def _data(name: str, value: Any) -> str:
    if value in list(corpora.CORPORA):
        return str(value)
    if not Path(str(value)).is_file():
        choices = ", ".join(corpora.CORPORA)
        raise InputError(f"unknown {name} {value!r}; give a manifest's path, or one of {choices}")
    corpora.load(Path(value))  # a faulty manifest fails now
    return str(Path(value).absolute())


def _model(name: str, value: Any) -> str:
    return str(Path(value).absolute() if value and Path(str(value)).is_dir() else value or "")


def _or_none(check: Check) -> Check:
    return lambda name, value: None if value in (None, "None", "none") else check(name, value)


CHECKS: dict[str, Check] = {
    "data": _data,
    "german": _data,
    "english": _data,
    "second_english": _data,
    "calls": _several(_data),
    "callers": _several(_data),
    "dialogues": _several(_data),
    "languages": _several(_data),
    "classes": _several(lambda _, label: corpora.normalise_emotion(str(label)), empty=True),
    "systems": _several(_one_of([name for name in SYSTEMS if name not in ("salience", "fusion")])),
    "encoder_model": _model,
    "window": _number(float, 0.16, 4),
    "grid_bands": _number(int, 1, 32),
    "grid_steps": _number(int, 1, 20),
    "variance": _number(float, 0.1, 0.99),
    "components": _number(int, 1, 1200),
    "hidden_sizes": _several(_number(int, 1, 4096)),
    "seed": _number(int, 0, 2**31),
    "seeds": _number(int, 1, 100),
    "folds": _number(int, 2, 100),
    "noise_db": _or_none(_number(float, -20, 120)),
    "snrs": _several(_number(int, -20, 120)),
    "anger_share": _number(float, 0.001, 0.5),
    "utterance": _number(int, 0, 10**9),
}
