"""The whole book on synthetic speech, and each page's visible code. They share their features."""

import json
import multiprocessing
import os
import re
import runpy
import shutil

import pytest

from emohelp.cache import file_digest
from emohelp.environment import BUNDLE
from emohelp.study.plan import chapters
from emohelp.study.results import Results

FOLDED = {"hide-input", "remove-input", "hide-cell", "remove-cell"}


def visible_code(page):
    text = page.read_text("utf-8")
    if page.suffix == ".md":
        return "\n".join(re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    shown = [cell for cell in cells if not FOLDED & set(cell["metadata"].get("tags", ()))]
    return "\n".join("".join(cell["source"]) for cell in shown)


PAGES = [*BUNDLE.glob("notebooks/*.ipynb"), *BUNDLE.glob("book/**/*.md"), BUNDLE / "README.md"]


@pytest.fixture(autouse=True)
def away_from_the_study(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMOHELP_DATA", "")
    monkeypatch.setenv("EMOHELP_WITHOUT", "encoder")


def test_the_demo_runs_every_notebook_and_says_so_on_every_page(command, monkeypatch, tmp_path):
    def study():
        return {file: file_digest(file) for file in [*PAGES, *BUNDLE.glob("book/results/**/*.*")]}

    monkeypatch.setenv("EMOHELP_WITHOUT", "encoder,standard")  # it must need no network
    before = study()
    status, output, errors = command("book", "--demo")
    assert status == 0, errors
    (out,) = (tmp_path / "emohelp-runs").iterdir()
    assert str(out) in output and "Not re-executed" not in errors and study() == before
    assert len(list(out.glob("notebooks/*.ipynb"))) == len(chapters())
    assert all(Results.read(folder).synthetic for folder in (out / "results").iterdir())
    pages = [*out.glob("html/notebooks/*.html"), *out.glob("html/book/**/*.html")]
    assert len(pages) > len(chapters())
    assert all("Demo on synthetic speech" in page.read_text("utf-8") for page in pages)
    status, _, errors = command("book", "--only", "corpora", "--out", out)
    assert status == 1 and "must not mix" in errors


@pytest.mark.parametrize("page", sorted(filter(visible_code, PAGES)), ids=lambda page: page.stem)
def test_the_visible_code_of_a_page_runs_by_itself(page, synthetic, tmp_path):
    synthetic[["file", "speaker", "emotion", "text"]].to_csv("my.csv", index=False)
    for name in ("clip.wav", "call.wav"):
        shutil.copy(synthetic.file[0], name)
    script = tmp_path / "visible.py"
    setting = f"__import__('os').environ.update({dict(os.environ, EMOHELP_DEMO='1')!a})"
    script.write_text(f"{setting}\n{visible_code(page)}", "utf-8")
    # A new process that has nothing of emohelp, but need not wait for the libraries' imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["numba", "scipy.signal", "seaborn", "sklearn.model_selection"])
    process = context.Process(target=runpy.run_path, args=[str(script)])
    process.start()
    process.join()
    assert process.exitcode == 0
