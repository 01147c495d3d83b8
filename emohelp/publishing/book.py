"""Re-execute the study and build the HTML book."""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from emohelp.cache import digest
from emohelp.environment import BUNDLE, IN_CHECKOUT, is_demo
from emohelp.errors import InputError
from emohelp.publishing import destination, execution, pages, readme
from emohelp.publishing.notes import SYNTHETIC, notes
from emohelp.study.plan import chapters
from emohelp.study.results import Results
from emohelp.study.run import OWN_RUNS


def build_book(
    *,
    out: str | Path | None = None,
    only: str | None = None,
    parameters: Mapping[str, object] | None = None,
    strict: bool = False,
    demo: bool = False,
) -> Path:
    """Execute the notebooks and build the book. This needs the ``book`` extra.

    Parameters
    ----------
    out : str or Path, optional
        The folder for ``html/``, ``notebooks/`` and ``results/``. Without it, a run with the
        study's own parameters in a checkout refreshes the committed notebooks and results, and any
        other run gets a folder of its own under ``emohelp-runs/``.
    only : str, optional
        The one chapter to execute, besides the summaries.
    parameters : dict, optional
        Values for every chapter that has a parameter of that name.
    strict : bool
        Fail if anything cannot be executed, instead of showing stored results.
    demo : bool
        Use synthetic speech, which needs no download.

    Returns
    -------
    Path
        The front page.

    Examples
    --------
    >>> build_book(only="filterbank", parameters={"uterance": 7})  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    emohelp.errors.InputError: unknown parameter 'uterance' (did you mean utterance?); ...
    """
    changes, demo = dict(parameters or {}), demo or is_demo()
    in_place = IN_CHECKOUT and not (out or changes or demo)
    own = OWN_RUNS / f"{'demo' if demo else 'book'}-{digest(sorted(changes.items()))[:8]}"
    out = Path(out or (BUNDLE / "_build" if in_place else own)).absolute()
    with (
        execution.environment({**os.environ, "EMOHELP_DEMO": str(int(demo))}),
        tempfile.TemporaryDirectory(prefix="emohelp-") as temporary,
    ):
        chosen, kept = execution.select(changes, only, strict)
        destination.check_writable(out)
        work, staged = Path(temporary, "work"), Path(temporary, "staged")
        if not in_place:
            _carry_over(out, work, chosen)
        execution.execute(chosen, work, strict=strict)
        if in_place:
            destination.update_study(work)
            readme.update()
        said = notes(work, chosen, kept)
        for name, note in said.items():
            if not chapters()[name].summary and (name in chosen or not only):
                print(f"{name}: {note.splitlines()[0]}", file=sys.stderr)
        print("Building the pages", file=sys.stderr, flush=True)
        pages.stage(staged, work, said, SYNTHETIC * demo)
        made = destination.files_under(pages.build(staged), "html")
        if not in_place:
            made |= destination.files_under(work / "book" / "results", "results")
            made |= destination.files_under(work / "notebooks", "notebooks")
        destination.publish(made, out)
    return out / "html" / "index.html"


def _carry_over(out: Path, work: Path, chosen: Collection[str]) -> None:
    """Start from the chapters that earlier builds left in ``out``, but for those to execute."""
    earlier = destination.earlier_runs(out)
    for name, source in earlier.items():
        if name.name == "run.json" and Results.read(source.parent).synthetic != is_demo():
            raise InputError(
                f"{out}: it holds a book of {'real' if is_demo() else 'synthetic'} speech, which "
                "this one must not mix with; choose another --out"
            )
    pages_made = {chapters()[name].page for name in chosen}
    for name, source in earlier.items():
        if name not in pages_made and name.parent.name not in chosen:
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, work / name)
