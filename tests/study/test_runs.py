import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from emohelp.environment import BUNDLE
from emohelp.errors import InputError, UnavailableError
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.scores import Evaluation
from emohelp.study import plan, session
from emohelp.study import run as runs
from emohelp.study.differences import differences
from emohelp.study.parameters import CHECKS, checked
from emohelp.study.plan import RESULTS, chapters, results_of
from emohelp.study.results import Results, as_stored
from emohelp.study.run import Run

MEASURING = [name for name, chapter in chapters().items() if not chapter.summary]
DEFAULTS = {"data": "emodb", "utterance": 2}
CLIPS = pd.DataFrame(
    {
        "id": [f"clip{number}" for number in range(200)],
        "corpus": "c",
        "speaker": list("abcd") * 50,
        "file": "/home/anna/call.wav",
        "text": "my account number",
        "note": "private",
        "emotion": ["anger"] * 100 + ["neutral"] * 100,
        "arousal": np.linspace(1, 5, 200),
    }
)


def evaluation(**answers):
    usual = dict.fromkeys(["predicted", "M=31 seed=0", "voice", "words"], CLIPS.emotion)
    return Evaluation.of(CLIPS, **usual | {"p_anger": 0.7, "p_neutral": 0.3} | answers)


def results(**answers):
    return Results("02-filterbank", DEFAULTS, evaluations={"e": as_stored(evaluation(**answers))})


def unavailable():
    raise UnavailableError("emodb is not in /home/anna", "emodb")


@pytest.fixture
def stored(monkeypatch, tmp_path):
    """A study in which the chapter ``filterbank`` has stored one experiment."""
    results().write(tmp_path / "filterbank")
    monkeypatch.setattr(runs, "RESULTS", tmp_path)


def test_text_from_a_command_line_gets_its_type():
    given = {"hidden_sizes": "16, 32", "window": "0.5", "classes": "Angry,sad", "seeds": "5"}
    expected = {
        "hidden_sizes": [16, 32],
        "window": 0.5,
        "classes": ["anger", "sadness"],
        "seeds": 5,
    }
    assert checked(given, CHECKS) == expected


def test_a_run_needs_every_parameter_and_no_other():
    with pytest.raises(InputError, match="utterance"):
        Run("filterbank", data="emodb")
    with pytest.raises(InputError, match="did you mean utterance"):
        Run("filterbank", **DEFAULTS, uterance=1)


def test_plain_papermill_takes_parameters_and_refuses_a_misspelled_one(tmp_path):
    def papermill(*parameters):
        notebook = chapters()["corpora"].source
        command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "did you mean languages" in papermill("-p", "language", "nemo").stderr
    assert papermill("-p", "languages", "nemo,urdu").returncode == 0
    (folder,) = (tmp_path / "emohelp-runs").iterdir()
    assert Results.read(folder).parameters["languages"] == ["nemo", "urdu"]


def test_a_stored_result_stands_in_and_is_marked(stored):
    run = Run("filterbank", **DEFAULTS)
    with pytest.warns(UserWarning, match="stored result"):
        assert run.keep("e", unavailable).score() == 1
    assert run.results.reused == {"e": "emodb"}
    with pytest.raises(UnavailableError):
        run.keep("another", unavailable)


def test_an_edited_parameter_cell_is_not_served_the_stored_results(stored, monkeypatch):
    edited = DEFAULTS | {"utterance": 3}
    monkeypatch.setattr(plan, "declared", lambda notebook: edited)
    with pytest.raises(UnavailableError):
        Run("filterbank", **edited).keep("e", unavailable)


def test_neither_a_strict_build_nor_the_demo_is_served_them(stored, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(session, "current", session.Session(strict=True))
        Run("filterbank", **DEFAULTS).keep("e", unavailable)
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    with pytest.raises(UnavailableError):
        Run("filterbank", **DEFAULTS).keep("e", unavailable)


def test_a_system_with_neither_extra_nor_stored_results_is_left_out(stored, monkeypatch):
    monkeypatch.setenv("EMOHELP_WITHOUT", "encoder,standard")
    systems = ["light", "standard", "large"]
    assert Run("filterbank", **DEFAULTS).usable(systems) == systems
    changed = Run("filterbank", data="emodb", utterance=3)
    assert changed.usable(systems) == ["light"]
    assert list(changed.results.left_out) == ["standard", "large"]


def test_results_come_back_as_they_were_kept_without_paths_or_text(tmp_path):
    odd = CLIPS.assign(speaker=["03", "3", "=1", "NA"] * 50, emotion=["'a", "null"] * 100)
    run = Run("filterbank", **DEFAULTS)
    kept = {
        "classes": Evaluation.of(odd, predicted="null", p_null=0.75, condition={"system": "x"}),
        "ratings": Ratings.of(CLIPS, target="arousal", predicted=CLIPS.arousal / 2),
        "table": pd.DataFrame({("f1", "words"): {("a", 1): 1 / 3}, ("top", ""): {("a", 1): "no"}}),
    }
    kept = {name: run.keep(name, lambda result=result: result) for name, result in kept.items()}
    run.results.write(tmp_path)
    found = Results.read(tmp_path)
    assert found.tables["table"].equals(kept["table"])
    for name, result in found.evaluations.items():
        assert result.predictions.to_dict() == kept[name].predictions.to_dict()
        assert (type(result), result.condition) == (type(kept[name]), kept[name].condition)
    written = "".join(file.read_text("utf-8") for file in tmp_path.iterdir())
    assert not re.search("anna|account|private|,=", written)


def test_results_stored_by_version_0_1_open_whole():
    folder = Path(__file__).with_name("format1")
    found, record = Results.read(folder), json.loads((folder / "run.json").read_text("utf-8"))
    ((name, scores),) = record["experiments"].items()
    result = found.evaluations[name]
    assert result.score("f1") == pytest.approx(scores["f1"], abs=1e-4)
    assert result.predictions.p_anger.between(0, 1).all()
    assert found.tables["search"].accuracy.tolist() == sum(record["tables"]["search"]["data"], [])
    assert found.parameters == record["parameters"]


@pytest.mark.parametrize("column", ["predicted", "M=31 seed=0", "voice", "words"])
def test_changed_answers_are_noticed_in_every_column_even_at_the_same_score(column):
    def wrong(rows):
        return results(**{column: CLIPS.emotion.mask(CLIPS.index.isin(rows), "neutral")})

    assert differences(wrong(range(3)), wrong(range(1, 4))) == []
    assert differences(wrong(range(10)), wrong(range(10, 20))) == [
        f"e | {column}: 20 of 200 changed"
    ]


def test_moved_probabilities_are_noticed_although_no_answer_changes():
    assert differences(results(p_anger=0.705), results()) == []
    assert "p_anger" in differences(results(p_anger=0.75), results())[0]
    assert "p_anger" in differences(results(p_anger=np.nan), results())[0]


def test_a_changed_table_and_a_lost_column_or_experiment_are_noticed():
    def table(bits, word="no"):
        return Results("n", {}, tables={"t": pd.DataFrame({"bits": [bits], "word": [word]})})

    assert differences(table(0.51), table(0.5)) == differences(table(241), table(240)) == []
    assert differences(table(0.55), table(0.5)) and differences(table(0.5, "yes"), table(0.5))
    assert differences(results(extra=CLIPS.emotion), results())
    assert differences(replace(results(), evaluations={}), results())


def test_a_timing_is_replaced_only_when_it_has_really_moved(monkeypatch, tmp_path):
    def timing(seconds):
        return pd.DataFrame({"seconds": [seconds]})

    Results("n", DEFAULTS, tables={"about speed": timing(1.0)}).write(tmp_path / "filterbank")
    monkeypatch.setattr(runs, "RESULTS", tmp_path)
    run = Run("filterbank", **DEFAULTS)
    assert run.keep("about speed", lambda: timing(1.2)).seconds[0] == 1
    assert run.keep("about speed", lambda: timing(3.0)).seconds[0] == 3


def test_a_build_reads_its_own_results_and_notes_what_it_read(monkeypatch, tmp_path):
    now = session.Session("findings", str(tmp_path / "Büro"))
    shutil.copytree(Path(__file__).with_name("format1"), now.results("corpora"))
    monkeypatch.setattr(session, "current", session.current)
    exec(now.code(), {})
    assert results_of("corpora").notebook == "17-threshold"
    assert results_of("filterbank").notebook == "02-filterbank"
    assert sorted(path.name for path in now.sources().iterdir()) == ["corpora", "filterbank"]


@pytest.mark.parametrize("name", MEASURING)
def test_the_committed_results_are_real_and_of_the_listed_parameters(name):
    stored, record = results_of(name), json.loads((RESULTS / name / "run.json").read_text("utf-8"))
    assert stored.parameters == chapters()[name].settings() and not stored.synthetic
    for experiment, result in stored.evaluations.items():
        written = record["experiments"][experiment][result.metrics[0]]
        assert result.score() == pytest.approx(written, abs=1e-4)


def test_every_chapter_is_in_the_contents_and_holds_no_audio_or_local_path():
    contents = str(yaml.safe_load((BUNDLE / "_toc.yml").read_text()))
    assert {c.source for c in chapters().values()} == set(BUNDLE.glob("notebooks/*.ipynb"))
    assert {folder.name for folder in RESULTS.iterdir() if folder.is_dir()} <= chapters().keys()
    for chapter in chapters().values():
        assert chapter.page.with_suffix("").as_posix() in contents
        assert not any(chapters()[other].after for other in chapter.after if not chapter.summary)
        text = chapter.source.read_text("utf-8")
        assert not re.search(
            r'data:audio|[ "](/home|/Users|/root|/tmp|/work|/data)/|"stderr"', text
        )
