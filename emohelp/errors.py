"""The errors that are the user's to mend. The command line prints them without a traceback."""

from collections.abc import Collection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class InputError(ValueError):
    """A file, table or parameter cannot be used. The message names it, the cause and the cure."""


class NoSpeechError(InputError):
    """A recording was read, but holds no speech or too little."""


class UnavailableError(InputError):
    """A corpus or an optional extra cannot be had on this machine.

    ``missing`` names it without any local path, for a page that may be published.
    """

    def __init__(self, message: str, missing: str = "") -> None:
        super().__init__(message)
        self.missing = missing or message


class BatchError(InputError):
    """Some recordings cannot be used. ``problems`` says why, and ``results`` has the others'."""

    def __init__(
        self, problems: list[str], results: "pd.DataFrame | None" = None, advice: str = ""
    ) -> None:
        heading = [f"{len(problems)} recordings cannot be used:"] if problems[1:] else []
        super().__init__("\n  ".join(heading + problems + [advice] * bool(advice)))
        self.problems = problems
        self.results = results
        self.advice = advice

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.problems, self.results, self.advice)


def require_choice(what: str, value: object, choices: Collection) -> None:
    """Raise unless ``value`` is one of ``choices``, and name them."""
    if value not in list(choices):
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(map(str, choices))}")
