"""What the program that executes a notebook asks of it: the book's build, or nbval."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Session:
    """The default is a notebook that its reader runs."""

    chapter: str = ""
    work: str = ""  # the folder of the build that is under way
    strict: bool = False  # no stored result may stand in for an experiment
    check: bool = False  # compare with the stored results, and save nothing

    def code(self) -> str:
        """The line that makes this a kernel's session."""
        return f"import {__name__} as _session; _session.current = _session.{self!a}"

    def results(self, chapter: str) -> Path:
        """Where the build keeps a chapter's results."""
        return Path(self.work, "book", "results", chapter)

    def sources(self) -> Path:
        """The folder in which each run that this chapter reads leaves its name."""
        return Path(self.work).with_name("sources") / self.chapter


current = Session()
