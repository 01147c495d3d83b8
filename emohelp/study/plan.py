"""The runs that ``book/study.yml`` lists, and where each keeps its chapter and its results."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from emohelp.environment import BUNDLE
from emohelp.study.parameters import declared
from emohelp.study.results import Results

RESULTS = BUNDLE / "book" / "results"


@dataclass(frozen=True)
class Chapter:
    """A run of a notebook, as ``book/study.yml`` describes it."""

    name: str
    notebook: str
    parameters: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    needs: list[str] = field(default_factory=list)
    wants: list[str] = field(default_factory=list)
    summary: bool = False

    @property
    def source(self) -> Path:
        """The notebook to execute."""
        return BUNDLE / "notebooks" / f"{self.notebook}.ipynb"

    @property
    def page(self) -> Path:
        """Where the executed notebook lies in the book."""
        if self.parameters:
            return Path("book", "runs", f"{self.name}.ipynb")
        return self.source.relative_to(BUNDLE)

    def settings(self) -> dict[str, Any]:
        """Every parameter's value in the committed study."""
        return declared(self.source) | self.parameters


@cache
def chapters() -> dict[str, Chapter]:
    """Every run, by name."""
    listed = yaml.safe_load((BUNDLE / "book" / "study.yml").read_text(encoding="utf-8"))
    return {name: Chapter(name, **entry) for name, entry in listed.items()}


def results_of(name: str) -> Results:
    """A run's results: those of the book being built if it ran it, or else the committed ones."""
    fresh = Path(os.environ.get("EMOHELP_RESULTS", RESULTS), name)
    return Results.read(fresh if (fresh / "run.json").exists() else RESULTS / name)
