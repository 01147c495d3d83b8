"""Lay the book out in a scratch folder, add what is never committed, and run Jupyter Book."""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path

import nbformat
import soundfile
import yaml

from emohelp import corpora
from emohelp.audio import RATE
from emohelp.cache import digest
from emohelp.environment import BUNDLE
from emohelp.errors import InputError
from emohelp.publishing.notes import without_folders
from emohelp.study.data import example
from emohelp.study.parameters import assignments
from emohelp.study.plan import chapters
from emohelp.study.results import Results

FRONT_PAGE = "findings"
_PLAYER = re.compile(r'<p class="player" data-corpus="(.*?)" data-id="(.*?)">(.*?)</p>')


def stage(staged: Path, work: Path, notes: Mapping[str, str], announcement: str) -> None:
    """Copy the stored book, lay the chapters in ``work`` over it, and add notes and audio."""
    skipped = shutil.ignore_patterns("results", "emohelp-runs", ".*", "*.py", "__pycache__")
    for source in (BUNDLE, work):
        for folder in ("book", "notebooks"):
            if (source / folder).exists():
                shutil.copytree(
                    source / folder,
                    staged / folder,
                    ignore=skipped,
                    copy_function=shutil.copyfile,
                    dirs_exist_ok=True,
                )
    shutil.copyfile(BUNDLE / "_toc.yml", staged / "_toc.yml")
    config = yaml.safe_load((BUNDLE / "_config.yml").read_text(encoding="utf-8"))
    config["html"]["announcement"] = escape(announcement)
    (staged / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    for name, chapter in chapters().items():
        record = work / "book" / "results" / name
        own_data = Results.read(record).parameters.get("data") if record.exists() else None
        _dress(staged, chapter.page, notes.get(name), own_data)


def build(staged: Path) -> Path:
    """Build with warnings as errors, and return the folder of the HTML."""
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    done = subprocess.run(
        [*command, "-W", "--keep-going", "-q", staged],
        cwd=staged,  # where Sphinx looks for the search's scorer
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise RuntimeError(f"Jupyter Book failed:\n{done.stdout}{done.stderr}")
    return staged / "_build" / "html"


def _dress(staged: Path, page: Path, note: str | None, own_data: str | None) -> None:
    notebook = nbformat.read(staged / page, as_version=4)

    def player(match: re.Match[str]) -> str:
        corpus, utterance = unescape(match[1]), unescape(match[2])
        sound = _export_audio(staged, corpus if corpus in corpora.CORPORA else own_data, utterance)
        if sound is None:
            return (
                f'<p class="player">{match[3]} <em>(no audio: the corpus was not at hand)</em></p>'
            )
        source = f"../_static/audio/{sound}"
        return f'<p class="player"><audio controls preload="none" src="{source}"></audio>{match[3]}</p>'

    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            values = assignments(cell.source).items()
            lines = [f"{name} = {without_folders(value)!r}" for name, value in values]
            cell.source = "\n".join(["# Parameters", *lines])
        for output in cell.get("outputs", ()):
            if "alt" in output.get("metadata", ()):
                cell.metadata["mystnb"] = {"image": {"alt": output.metadata.alt}}
            if "text/html" in output.get("data", ()):
                output.data["text/html"] = _PLAYER.sub(player, output.data["text/html"])
    if note and page == chapters()[FRONT_PAGE].page:
        notebook.cells[-1].source += f"\n\n{_note(note)}"
    elif note:
        title, _, rest = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n\n{_note(note)}\n{rest}"
    nbformat.write(notebook, staged / page)


def _note(note: str) -> str:
    """A note's first line, which unfolds to the rest."""
    first, *rest = escape(note).splitlines()
    if rest:
        return f'<details class="run-note"><summary>{first}</summary>{" ".join(rest)}</details>'
    return f'<p class="run-note">{first}</p>'


def _export_audio(staged: Path, data: str | None, utterance: str) -> str | None:
    try:
        table = corpora.load(data or "")
    except InputError:
        return None
    for row in table.index[table.id == utterance]:
        path = staged / "book" / "static" / "audio" / f"{digest(data, utterance)[:12]}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, example(table, row)[1].clip(-1, 1), RATE)
        return path.name
    return None
