"""The steps of a build, each without the others."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import joblib
import pytest

from emohelp.cache import file_digest
from emohelp.environment import BUNDLE
from emohelp.errors import InputError, UnavailableError
from emohelp.publishing import destination, execution, readme
from emohelp.publishing.notes import notes
from emohelp.study.plan import chapters
from emohelp.study.results import Results
from emohelp.study.session import Session


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("windw", "1", "did you mean window"),
        ("window", "0", "from 0.16 to 4"),
        ("window", "nan", "from 0.16 to 4"),
        ("seeds", "1.5", "a whole number"),
        ("hidden_sizes", "31,many", "a whole number"),
        ("english", "ravdes", "ravdess"),
        ("systems", "light,heavy", "prosody"),
    ],
)
def test_a_wrong_parameter_fails_at_once_and_names_the_choices(
    command, tmp_path, name, value, message
):
    status, _, errors = command("book", "-p", name, value, "--out", tmp_path / "out")
    assert status == 1 and message in errors and not (tmp_path / "out").exists()


def test_the_command_names_the_extra_that_it_lacks(monkeypatch):
    monkeypatch.setenv("EMOHELP_WITHOUT", "book")
    done = subprocess.run([sys.executable, "-m", "emohelp", "book"], capture_output=True, text=True)
    assert done.returncode == 1 and "'book' extra" in done.stderr and "Traceback" not in done.stderr


def test_without_corpora_chapters_are_kept_unless_strict_or_changed(monkeypatch, tmp_path):
    monkeypatch.setenv("EMOHELP_DATA", "")
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path))
    chosen, kept = execution.select({}, None, strict=False)
    assert kept["filterbank"] == "emodb was not available"
    assert {"corpora", "kalinli"} <= chosen.keys()
    for changes, strict in (({}, True), ({"window": "0.5"}, False)):
        with pytest.raises(UnavailableError, match="emodb"):
            execution.select(changes, None, strict)


def test_one_parameter_puts_another_corpus_in_the_papers_three_experiments(monkeypatch):
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    chosen, kept = execution.select({"english": "ldc"}, None, strict=True)
    changed = {name for name, given in chosen.items() if given == {"english": "ldc"}}
    assert changed >= {"monolingual", "cross-lingual", "bilingual"} and "filterbank" in kept


def test_summaries_run_after_the_chapters_that_they_read():
    rounds = execution.rounds(["findings", "filterbank", "kalinli", "monolingual"])
    assert rounds == [["filterbank", "monolingual"], ["findings", "kalinli"]]


@pytest.mark.parametrize(
    ("jobs", "count", "expected"),
    [("1", 20, (1, 1)), ("4", 20, (4, 1)), ("4", 1, (1, 4)), ("24", 20, (6, 4))],
)
def test_the_chapters_at_once_follow_the_setting(monkeypatch, jobs, count, expected):
    monkeypatch.setenv("EMOHELP_JOBS", jobs)
    assert execution.share_cores(count) == expected
    monkeypatch.delenv("EMOHELP_JOBS")
    assert execution.share_cores(1) == (1, joblib.cpu_count())


def test_a_summary_names_its_new_old_and_stored_sources(tmp_path):
    work = tmp_path / "work"
    summary = Session("findings", str(work))
    for name, changes in (("monolingual", {"window": 0.5}), ("bilingual", {})):
        Results("n", chapters()[name].settings() | changes).write(summary.results(name))
    for name in ("monolingual", "bilingual", "polzehl"):
        (summary.sources() / name).mkdir(parents=True)
    said = notes(work, ["monolingual", "findings"], dict.fromkeys(chapters(), "of a test"))
    assert "New in this build, with window = 0.5: monolingual." in said["findings"]
    assert "From an earlier build: bilingual." in said["findings"]
    assert "Stored, with the study's own parameters: polzehl." in said["findings"]
    assert "window = 0.5" in said["monolingual"] and "Not re-executed" in said["polzehl"]


def test_executing_again_in_a_folder_of_any_name_gives_the_same_bytes(monkeypatch, tmp_path):
    def execute(name):
        execution.execute({"filterbank": {}}, tmp_path / name / "work")
        files = destination.files_under(tmp_path / name / "work", "")
        return {name: file_digest(file) for name, file in files.items()}

    monkeypatch.setenv("EMOHELP_DEMO", "1")
    first = execute("one")
    assert len(first) == 2 and execute("Jörg's 书 {x}") == first


def test_where_results_came_from_is_no_reason_to_rewrite_them(monkeypatch, tmp_path):
    study, work, folder = tmp_path / "study", tmp_path / "work", Path("book/results/limits")
    monkeypatch.setattr(destination, "BUNDLE", study)
    old = Results("n", {"seed": 0})
    old.write(study / folder)
    replace(old, versions={"numpy": "9"}, reused={"e": "emodb"}).write(work / folder)
    destination.update_study(work)
    assert Results.read(study / folder) == old
    Results("n", {"seed": 1}).write(work / folder)
    destination.update_study(work)
    assert Results.read(study / folder).parameters == {"seed": 1}


def test_the_readme_holds_the_stored_results(monkeypatch, tmp_path):
    committed = (BUNDLE / "README.md").read_text("utf-8")
    assert readme.figures() in committed, "run: python -m emohelp.publishing.readme"
    monkeypatch.setattr(readme, "README", Path(shutil.copy(readme.README, tmp_path)))
    readme.README.write_text(committed.replace(readme.figures(), "99.9\n"), "utf-8")
    readme.update()
    assert readme.README.read_text("utf-8") == committed


def test_publishing_harms_no_file_that_it_did_not_write(tmp_path):
    out, page = tmp_path / "out", tmp_path / "page"
    (out / "html").mkdir(parents=True)
    (out / "html" / "notes.txt").write_text("mine")
    page.write_text("ours")
    destination.publish({Path("html/old.html"): page}, out)
    destination.publish({Path("html/new.html"): page}, out)
    assert sorted(path.name for path in (out / "html").iterdir()) == ["new.html", "notes.txt"]
    with pytest.raises(InputError, match="did not write"):
        destination.publish({Path("html/notes.txt"): page}, out)
    assert (out / "html" / "notes.txt").read_text() == "mine"
