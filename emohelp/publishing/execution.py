"""Decide which chapters a build re-executes, and execute them with papermill."""

import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import joblib
import nbformat
import papermill
from traitlets.config import Config

from emohelp import corpora
from emohelp.environment import core_count, core_limits, is_demo
from emohelp.errors import InputError, UnavailableError, require_choice
from emohelp.study.parameters import Parameters, checked
from emohelp.study.plan import Chapter, chapters
from emohelp.study.session import Session

# Each running chapter holds its features in memory. Cores beyond these go to work inside chapters.
MOST_AT_ONCE = 6
_LANGUAGE = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}


def select(
    changes: Mapping[str, object], only: str | None, strict: bool
) -> tuple[dict[str, Parameters], dict[str, str]]:
    """The changed parameters of each chapter to execute, and why each of the others is kept."""
    every = chapters()
    if only is not None:
        only = re.sub(r"^\d+-", "", Path(only).name.removesuffix(".ipynb"))
        require_choice("chapter", only, every)
    settings = {name: chapter.settings() for name, chapter in every.items()}
    changes = checked(
        changes, {key for name in ([only] if only else every) for key in settings[name]}
    )
    touched = {name for name in every if settings[name].keys() & changes.keys()}
    chosen, kept = {}, {}
    for name, chapter in every.items():
        own = {key: value for key, value in changes.items() if key in settings[name]}
        # A summary of one synthetic chapter and the others' real results would mean nothing.
        if chapter.summary and not (only and is_demo()):
            chosen[name] = own
        elif only not in (None, name):
            kept[name] = "it was not asked for"
        elif changes and not only and not touched & {name, *chapter.after}:
            kept[name] = "the changed parameters do not apply to it"
        else:
            chosen[name] = own
    settings = {name: settings[name] | own for name, own in chosen.items()}
    corpora.announce(data for name in chosen for _, data in every[name].corpora(settings[name]))
    for name, own in list(chosen.items()):
        if missing := _missing(every[name], settings[name], strict or bool(own)):
            kept[name] = f"{missing} was not available"
            del chosen[name]
    return chosen, kept


def execute(chosen: Mapping[str, Parameters], work: Path, *, strict: bool = False) -> None:
    """Write each chapter to ``work/notebooks`` and its results to ``work/book/results``."""
    print(f"Executing {len(chosen)} chapters", file=sys.stderr, flush=True)
    done = 0
    for names in rounds(list(chosen)):
        at_once, cores = share_cores(len(names))
        # Every download was tried in select(), so no notebook waits for a dead host again.
        variables = {**os.environ, **core_limits(cores), "EMOHELP_OFFLINE": "1"}
        jobs = [
            joblib.delayed(_execute)(Session(name, str(work), strict), chosen[name], variables)
            for name in names
        ]
        for name in joblib.Parallel(at_once, batch_size=1, return_as="generator_unordered")(jobs):
            done += 1
            print(f"  [{done}/{len(chosen)}] {name}", file=sys.stderr, flush=True)


def rounds(names: list[str]) -> list[list[str]]:
    """The chapters that stand alone, then those that read them, then the summaries."""
    turn = {name: 2 if c.summary else bool(c.after) for name, c in chapters().items()}
    return [some for n in range(3) if (some := [name for name in names if turn[name] == n])]


def share_cores(count: int) -> tuple[int, int]:
    """How many of ``count`` chapters run at once, and the cores that each may use."""
    cores = joblib.effective_n_jobs(core_count())
    at_once = min(cores, count, MOST_AT_ONCE)
    return at_once, cores // at_once


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Make these the process's only variables for a while. A kernel inherits them."""
    before = dict(os.environ)
    try:
        os.environ.clear()
        os.environ.update(variables)
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _missing(chapter: Chapter, settings: Parameters, strict: bool) -> str:
    """The first corpus that a chapter needs and cannot have. Missing ones are downloaded."""
    for need, data in chapter.corpora(settings):
        try:
            corpora.load(data, settings.get("classes") or None if need in settings else None)
        except UnavailableError as error:
            if strict:
                raise UnavailableError(
                    f"{chapter.name} cannot be re-executed (--only picks one chapter): {error}"
                ) from None
            if need in chapter.needs:
                return data
    return ""


def _execute(session: Session, given: Parameters, variables: dict[str, str]) -> str:
    chapter = chapters()[session.chapter]
    logging.getLogger("papermill").setLevel(logging.ERROR)
    page = session.work / chapter.page
    page.parent.mkdir(parents=True, exist_ok=True)
    try:
        with environment(variables):
            notebook = papermill.execute_notebook(
                nbformat.read(chapter.source, as_version=4),  # it takes a path for a template
                None,
                given,
                progress_bar=False,
                config=_kernel_config(Path(session.work).with_name(chapter.name)),
                extra_arguments=[
                    "--IPKernelApp.log_level=CRITICAL",
                    f"--IPKernelApp.exec_lines={session.code()}",
                ],
                coalesce_streams=True,
            )
    except papermill.PapermillExecutionError as error:
        if error.ename in ("InputError", "UnavailableError", "BatchError"):
            raise InputError(f"{chapter.name}: {error.evalue}") from None
        raise RuntimeError(f"{chapter.name} failed:\n{error}") from None
    # Timings and paths would make every run a change.
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": _LANGUAGE}
    for number, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags")
        cell.id, cell.metadata = f"cell-{number}", {"tags": tags} if tags else {}
        cell.source = cell.source.rstrip("\n")  # as the formatter wants the injected cell
    nbformat.write(nbformat.from_dict(notebook), page)
    return chapter.name


def _kernel_config(socket: Path) -> Config:
    """Kernels that start together can pick the same free port, so use socket files where possible."""
    short_enough = os.name == "posix" and len(os.fsencode(socket)) < 100
    return Config(KernelManager={"transport": "ipc", "ip": str(socket)} if short_enough else {})
