import shutil

import pytest

from emohelp.cache import file_digest
from emohelp.environment import BUNDLE
from emohelp.study.plan import chapters
from emohelp.study.results import Results


@pytest.fixture
def committed_study_is_left_alone(monkeypatch, tmp_path):
    def state():
        files = [*BUNDLE.glob("notebooks/*.ipynb"), *BUNDLE.glob("book/**/*.*")]
        return {file: file_digest(file) for file in files}

    before = state()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMOHELP_DATA", "")
    monkeypatch.setenv("EMOHELP_WITHOUT", "encoder")
    yield
    assert state() == before


def test_the_demo_runs_every_notebook_and_says_so_on_every_page(
    committed_study_is_left_alone, command, tmp_path
):
    status, output, errors = command("book", "--demo")
    assert status == 0, errors
    (out,) = (tmp_path / "emohelp-runs").iterdir()
    assert str(out) in output and "Not re-executed" not in errors
    assert len(list(out.glob("notebooks/*.ipynb"))) == len(chapters())
    assert all(Results.read(folder).synthetic for folder in (out / "results").iterdir())
    pages = [*out.glob("html/notebooks/*.html"), *out.glob("html/book/**/*.html")]
    assert len(pages) > len(chapters())
    assert all("Demo on synthetic speech" in page.read_text("utf-8") for page in pages)


def test_one_command_gives_the_chapters_on_own_data_whose_labels_stay_text(
    committed_study_is_left_alone, command, synthetic, tmp_path
):
    label = "<script>alert(1)</script> $x^$"
    table = synthetic.replace({"emotion": {"anger": label, "sadness": "fed up"}})
    table["file"] = [shutil.copy(file, tmp_path) for file in table.file]
    table[["file", "speaker", "emotion"]].to_csv("my study.csv")
    status, _, errors = command("book", "-p", "data", "my study.csv", "--out", "out")
    assert status == 0, errors
    assert (
        len(Results.read(tmp_path / "out/results/ablations").evaluations["full model"].predictions)
        == 24
    )
    pages = {
        page.name: page.read_text("utf-8") for page in tmp_path.glob("out/html/notebooks/*.html")
    }
    assert "&lt;script&gt;alert(1)" in pages["24-your-recordings.html"]
    assert not any("<script>alert" in page for page in pages.values())
    assert "<audio" in pages["02-filterbank.html"]
    assert "Not re-executed" in pages["08-monolingual.html"]
