"""Re-execute the study and build the HTML book."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from emohelp.cache import digest
from emohelp.environment import BUNDLE, IN_CHECKOUT
from emohelp.study import execution, pages
from emohelp.study.plan import chapters
from emohelp.study.publishing import check_writable, files_under, publish, update_study
from emohelp.study.results import Results
from emohelp.study.run import OWN_RUNS


def build_book(
    *,
    out: str | Path | None = None,
    only: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    strict: bool = False,
    demo: bool = False,
) -> Path:
    """Build the book, and return the path of its front page.

    In a checkout, a run with the study's own parameters and no ``out`` refreshes the committed
    notebooks and results. Any other run writes ``html/``, ``notebooks/`` and ``results/`` to
    ``out``, or to a folder of its own under ``emohelp-runs/``.
    """
    changes = dict(parameters or {})
    in_place = IN_CHECKOUT and not (out or changes or demo)
    own = OWN_RUNS / f"{'demo' if demo else 'book'}-{digest(sorted(changes.items()))[:8]}"
    out = Path(out or (BUNDLE / "_build" if in_place else own)).absolute()
    switches = {"EMOHELP_DEMO": str(int(demo)), "EMOHELP_STRICT": str(int(strict))}
    with _environment(switches), tempfile.TemporaryDirectory(prefix="emohelp-") as temporary:
        chosen, kept = execution.select(changes, only, strict)
        check_writable(out)
        work, staged = Path(temporary, "work"), Path(temporary, "staged")
        execution.execute(chosen, work)
        if in_place:
            update_study(work)
        notes = _notes(work, kept)
        for name, note in notes.items():
            if not chapters()[name].summary and (name in chosen or not only):
                print(f"{name}: {note}", file=sys.stderr)
        print("Building the pages", file=sys.stderr, flush=True)
        pages.stage(staged, work, notes, _announcement(changes, demo))
        made = files_under(pages.build(staged), "html")
        if not in_place:
            made |= files_under(work / "book" / "results", "results")
            made |= {Path("notebooks", page.name): page for page in work.rglob("*.ipynb")}
        publish(made, out)
    return out / "html" / "index.html"


def _notes(work: Path, kept: Mapping[str, str]) -> dict[str, str]:
    """For each chapter that does not show this build's own results alone, a sentence."""
    notes = {
        name: f"Not re-executed, because {why}. This is the stored chapter of the committed study."
        for name, why in kept.items()
    }
    for record in sorted(work.glob("book/results/*/run.json")):
        if caveat := execution.caveat(Results.read(record.parent)):
            notes[record.parent.name] = caveat
    if notes:
        stored = ", ".join(name for name in chapters() if name in notes)
        summaries = [name for name, chapter in chapters().items() if chapter.summary]
        sources = f"The results of these runs are wholly or partly the stored ones: {stored}."
        notes = dict.fromkeys(summaries, sources) | notes
    return notes


def _announcement(changes: Mapping[str, Any], demo: bool) -> str:
    parts = [
        "Demo on synthetic speech and text: no number here says anything of real speech."
    ] * demo
    if changes:
        listed = ", ".join(f"{name} = {Path(str(value)).name}" for name, value in changes.items())
        parts.append(f"Re-executed with {listed}. The fixed text describes the default study.")
    return " ".join(parts)


@contextmanager
def _environment(switches: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(switches)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
