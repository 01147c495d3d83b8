"""The runs that ``book/study.yml`` lists, and where each keeps its chapter and its results."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml

from emohelp.environment import BUNDLE
from emohelp.errors import require_choice
from emohelp.study import session
from emohelp.study.parameters import Parameters, declared
from emohelp.study.results import Results

RESULTS = BUNDLE / "book" / "results"


@dataclass(frozen=True)
class Chapter:
    """A run of a notebook, as ``book/study.yml`` describes it."""

    name: str
    notebook: str
    needs: list[str] = field(default_factory=list)
    wants: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    summary: bool = False

    @property
    def page(self) -> Path:
        """Where the notebook lies in the book."""
        return Path("notebooks", f"{self.notebook}.ipynb")

    @property
    def source(self) -> Path:
        """The notebook to execute."""
        return BUNDLE / self.page

    def settings(self) -> Parameters:
        """Every parameter's default."""
        return declared(self.source)

    def corpora(self, settings: Parameters) -> list[tuple[str, str]]:
        """Each corpus or manifest that it needs or wants, after the entry that names it."""
        named = {need: settings.get(need, need) for need in self.needs + self.wants}
        return [
            (need, data)
            for need, value in named.items()
            for data in (value if isinstance(value, list) else [value])
            if data
        ]


@cache
def chapters() -> dict[str, Chapter]:
    """Every run, by name."""
    listed = yaml.safe_load((BUNDLE / "book" / "study.yml").read_text(encoding="utf-8"))
    return {name: Chapter(name, **entry) for name, entry in listed.items()}


def results_of(name: str) -> Results:
    """What a chapter measured: in the book being built if that ran it, or else in the study.

    Parameters
    ----------
    name : str
        A chapter's name in ``book/study.yml``.

    Returns
    -------
    Results
        Its ``parameters``, and its ``evaluations`` and ``tables`` by name.

    Examples
    --------
    >>> results_of("monolingual").parameters["german"]
    'emodb'
    """
    require_choice("chapter", name, chapters())
    now = session.current
    if now.work and not now.check:
        (now.sources() / name).mkdir(parents=True, exist_ok=True)
        if now.results(name).exists():
            return Results.read(now.results(name))
    return Results.read(RESULTS / name)
