"""Decide which chapters a build re-executes, and execute them with papermill."""

import logging
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import joblib
import nbformat
import papermill
from traitlets.config import Config

from emohelp import corpora
from emohelp.environment import core_count, core_limits, is_demo
from emohelp.errors import InputError, UnavailableError, require_choice
from emohelp.study.parameters import checked
from emohelp.study.plan import Chapter, chapters
from emohelp.study.results import Results

# One chapter's start-up and drawing overlap with another's arithmetic. More would only add memory.
AT_ONCE = 2
_LANGUAGE = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}


def select(
    changes: Mapping[str, Any], only: str | None, strict: bool
) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """The parameters of each chapter to execute, and why each of the others is kept as stored."""
    every = chapters()
    if only is not None:
        only = re.sub(r"^\d+-", "", Path(only).name.removesuffix(".ipynb"))
        require_choice("chapter", only, every)
    settings = {name: chapter.settings() for name, chapter in every.items()}
    known = {key for name in ([only] if only else every) for key in settings[name]}
    changes = checked(changes, known)
    chosen, kept = {}, {}
    for name, chapter in every.items():
        own = {key: value for key, value in changes.items() if key in settings[name]}
        # A variant exists for its own parameters: without them it would repeat the default run.
        untouched = changes and (not own or own.keys() & chapter.parameters.keys())
        # A summary cannot mix one synthetic chapter with the others' real results.
        if chapter.summary and not (only and is_demo()):
            chosen[name] = own
        elif only not in (None, name):
            kept[name] = "it was not asked for"
        elif untouched and not only:
            kept[name] = "the changed parameters do not apply to it"
        elif missing := _missing(chapter, settings[name] | own, strict or bool(changes)):
            kept[name] = f"{missing} was not available"
        else:
            chosen[name] = chapter.parameters | own
    return chosen, kept


def execute(chosen: Mapping[str, dict[str, Any]], work: Path) -> None:
    """Write each chapter to ``work / page`` and its results to ``work / book / results``."""
    results = work / "book" / "results"
    # Every download was tried in select(), so no notebook waits for a dead host again.
    shared = {**os.environ, "EMOHELP_RESULTS": str(results), "EMOHELP_OFFLINE": "1"}
    if sum(not chapters()[name].summary for name in chosen) > 1:
        cores = joblib.effective_n_jobs(core_count())
        shared |= core_limits(-(-cores // AT_ONCE))
    print(f"Executing {len(chosen)} chapters", file=sys.stderr, flush=True)
    done = 0
    for summaries in (False, True):
        jobs = [
            joblib.delayed(_execute)(
                chapters()[name], given, work, shared | {"EMOHELP_RUN_FOLDER": str(results / name)}
            )
            for name, given in chosen.items()
            if chapters()[name].summary == summaries
        ]
        for name in joblib.Parallel(AT_ONCE, batch_size=1, return_as="generator_unordered")(jobs):
            done += 1
            print(f"  [{done}/{len(chosen)}] {name}", file=sys.stderr, flush=True)


def caveat(results: Results) -> str:
    """What a run could not do itself, as sentences."""
    notes = [f"The system {name} is left out: {why}." for name, why in results.left_out.items()]
    if results.reused:
        total = len(results.evaluations) + len(results.tables)
        notes.append(
            f"{len(results.reused)} of its {total} experiments were not re-executed, and show stored "
            f"results. Not available: {', '.join(sorted(set(results.reused.values())))}."
        )
    return " ".join(notes)


def _missing(chapter: Chapter, settings: dict[str, Any], strict: bool) -> str:
    """The first corpus that a chapter needs and cannot have. Missing ones are downloaded."""
    for need in chapter.needs + chapter.wants:
        value = settings.get(need, need)
        for data in value if isinstance(value, list) else [value]:
            try:
                corpora.load(data, settings.get("classes") or None if need in settings else None)
            except UnavailableError as error:
                if strict:
                    raise UnavailableError(
                        f"{chapter.name} cannot be re-executed (--only picks one chapter): {error}"
                    ) from None
                if need in chapter.needs:
                    return str(data)
    return ""


def _execute(chapter: Chapter, given: dict[str, Any], work: Path, variables: dict[str, str]) -> str:
    """Runs in a worker process, whose environment the notebook's kernel inherits."""
    os.environ.clear()
    os.environ.update(variables)
    logging.getLogger("papermill").setLevel(logging.ERROR)
    page = work / chapter.page
    page.parent.mkdir(parents=True, exist_ok=True)
    try:
        notebook = papermill.execute_notebook(
            chapter.source,
            page,
            given,
            progress_bar=False,
            config=_kernel_config(work.parent / chapter.name),
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
            request_save_on_cell_execute=False,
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
        if chapter.parameters and cell.cell_type == "markdown":  # it moves to book/runs/
            cell.source = re.sub(r"\]\((?=\d\d-)", "](../../notebooks/", cell.source)
    if chapter.title:
        notebook.cells[0].source = re.sub("^# .*", f"# {chapter.title}", notebook.cells[0].source)
    nbformat.write(nbformat.from_dict(notebook), page)
    return chapter.name


def _kernel_config(socket: Path) -> Config:
    """Kernels that start together can pick the same free port, so use socket files where possible."""
    short_enough = os.name == "posix" and len(os.fsencode(socket)) < 100
    return Config(KernelManager={"transport": "ipc", "ip": str(socket)} if short_enough else {})
