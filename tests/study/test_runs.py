import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import yaml

from emohelp.environment import BUNDLE
from emohelp.errors import InputError, UnavailableError
from emohelp.evaluation.scores import Evaluation
from emohelp.study import execution
from emohelp.study.parameters import CHECKS, checked, declared
from emohelp.study.plan import RESULTS, chapters, results_of
from emohelp.study.publishing import publish
from emohelp.study.results import Results
from emohelp.study.run import Run, differences

MEASURING = [name for name, chapter in chapters().items() if not chapter.summary]


@pytest.fixture
def no_corpora(monkeypatch, tmp_path):
    monkeypatch.setenv("EMOHELP_DATA", "")
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("windw", "1", "did you mean window"),
        ("window", "0", "from 0.16 to 4"),
        ("window", "nan", "from 0.16 to 4"),
        ("seeds", "1.5", "a whole number"),
        ("hidden_sizes", "31,many", "a whole number"),
        ("english", "ravdes", "ravdess"),
        ("systems", "light,heavy", "gist, prosody"),
    ],
)
def test_a_wrong_parameter_fails_at_once_and_names_the_choices(
    command, tmp_path, name, value, message
):
    status, _, errors = command("book", "-p", name, value, "--out", tmp_path / "out")
    assert status == 1 and message in errors and not (tmp_path / "out").exists()


def test_text_from_a_command_line_gets_its_type():
    given = {"hidden_sizes": "16, 32", "window": "0.5", "classes": "Angry,sad", "snrs": 5}
    expected = {
        "hidden_sizes": [16, 32],
        "window": 0.5,
        "classes": ["anger", "sadness"],
        "snrs": [5],
    }
    assert checked(given, CHECKS) == expected


def test_plain_papermill_takes_parameters_and_refuses_a_misspelled_one(manifest, tmp_path):
    def papermill(*parameters):
        notebook = chapters()["network"].source
        command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "did you mean hidden_sizes" in papermill("-p", "hidden_size", "8").stderr
    assert papermill("-p", "hidden_sizes", "8", "-p", "data", manifest).returncode == 0
    (folder,) = (tmp_path / "emohelp-runs").iterdir()
    assert Results.read(folder).parameters["hidden_sizes"] == [8]


def test_without_corpora_chapters_are_kept_unless_strict_or_changed(no_corpora):
    chosen, kept = execution.select({}, None, strict=False)
    assert kept["monolingual"] == "emodb was not available"
    assert {"scoreboard", "kalinli"} <= chosen.keys()
    for changes, strict in (({}, True), ({"window": "0.5"}, False)):
        with pytest.raises(UnavailableError, match="emodb"):
            execution.select(changes, None, strict)


def test_one_parameter_puts_another_corpus_in_the_papers_three_experiments(monkeypatch):
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    chosen, _ = execution.select({"english": "ldc"}, None, strict=True)
    changed = {name for name, given in chosen.items() if given == {"english": "ldc"}}
    assert changed == {"monolingual", "cross-lingual", "bilingual"}


def test_a_missing_corpus_gives_stored_predictions_only_for_the_studys_parameters(no_corpora):
    defaults, name = declared(chapters()["limits"].source), "EMO-DB: light"
    run = Run("limits", dict(defaults))
    assert run.evaluate(name, "emodb").score() == results_of("limits").evaluations[name].score()
    assert "Not available: emodb" in execution.caveat(run.results)
    with pytest.raises(UnavailableError):
        Run("limits", defaults | {"systems": ["light"]}).evaluate(name, "emodb")


def test_results_come_back_as_they_were_written(tmp_path):
    rows = {"id": ["=1", "NA"], "corpus": "c", "speaker": ["03", "3"], "emotion": ["'a", "null"]}
    predictions = pd.DataFrame(rows | {"predicted": ["null", "'a"], "p_null": [0.75, 0.25]})
    tables = {"t": pd.DataFrame({"x": [0.5]}, ["row"])}
    Results("n", {"seed": 1}, evaluations={"e": Evaluation(predictions)}, tables=tables).write(
        tmp_path
    )
    found = Results.read(tmp_path)
    assert found.evaluations["e"].predictions.to_dict() == predictions.to_dict()
    assert found.tables["t"].equals(tables["t"]) and found.parameters == {"seed": 1}
    assert "\n=" not in next(tmp_path.glob("*.csv")).read_text()


def test_a_score_may_move_within_the_tolerance_and_no_further():
    stored = results_of("your-recordings")
    rows = stored.evaluations["light"].predictions

    def spoiled(count):
        wrong = rows[rows.predicted == rows.emotion].sample(count, random_state=0).index
        changed = rows.assign(predicted=rows.predicted.mask(rows.index.isin(wrong), "fear"))
        return replace(stored, evaluations={"light": Evaluation(changed)})

    assert differences(spoiled(4), stored) == []
    assert "light" in differences(spoiled(20), stored)[0]


@pytest.mark.parametrize("name", MEASURING)
def test_the_committed_results_are_real_and_of_the_listed_parameters(name):
    stored, record = results_of(name), json.loads((RESULTS / name / "run.json").read_text("utf-8"))
    assert stored.parameters == chapters()[name].settings() and not stored.synthetic
    for experiment, result in stored.evaluations.items():
        assert result.score() == pytest.approx(
            record["experiments"][experiment]["accuracy"], abs=1e-4
        )


def test_every_chapter_is_in_the_contents_and_holds_no_audio_or_local_path():
    contents = str(yaml.safe_load((BUNDLE / "_toc.yml").read_text()))
    assert {chapter.source for chapter in chapters().values()} == set(
        BUNDLE.glob("notebooks/*.ipynb")
    )
    for chapter in chapters().values():
        assert chapter.page.with_suffix("").as_posix() in contents
        text = (BUNDLE / chapter.page).read_text("utf-8")
        assert not re.search(r'data:audio|[ "](/home|/Users|/root|/tmp|/work)/|"stderr"', text)


def test_publishing_harms_no_file_that_it_did_not_write(tmp_path):
    out, page = tmp_path / "out", tmp_path / "page"
    (out / "html").mkdir(parents=True)
    (out / "html" / "notes.txt").write_text("mine")
    page.write_text("ours")
    publish({Path("html/old.html"): page}, out)
    publish({Path("html/new.html"): page}, out)
    assert sorted(path.name for path in (out / "html").iterdir()) == ["new.html", "notes.txt"]
    with pytest.raises(InputError, match="did not write"):
        publish({Path("html/notes.txt"): page}, out)
    assert (out / "html" / "notes.txt").read_text() == "mine"
