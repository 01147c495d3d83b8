import io
import re

import numpy as np
import pandas as pd
import pytest
import soundfile

from emohelp import corpora
from emohelp.audio import distortions, files
from emohelp.errors import InputError
from emohelp.evaluation.comparison import Comparison
from emohelp.evaluation.duplicates import fingerprint, near_duplicates
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.scores import Evaluation
from emohelp.report import audit, latex, text
from emohelp.report.evaluation import check_report, write_report
from emohelp.report.page import Page

ODD = r"=1+1 <b>50% & $x_1$ \emph{怒}"


@pytest.fixture
def clips():
    table = pd.DataFrame({"id": map(str, range(96)), "speaker": np.repeat(list("abcdefgh"), 12)})
    return table.assign(corpus="mine", emotion=["anger", "neutral", ODD] * 32, room=[ODD, "b"] * 48)


def guessed(clips, recall, **facts):
    right = np.random.default_rng(0).random(len(clips)) < recall
    said = clips.emotion.where(right, "anger")
    return Evaluation.of(clips, predicted=said, p_anger=np.linspace(0.4, 1, len(clips)), **facts)


def everything_in(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.iterdir())


def test_text_stays_text_in_the_page_the_csv_and_the_latex(clips, tmp_path):
    both = Comparison({"good": guessed(clips, 0.9), ODD: guessed(clips, 0.2)})
    page = write_report(both, tmp_path, by="room").read_text(encoding="utf-8")
    assert "<b>" not in page and "&lt;b&gt;50% &amp;" in page
    assert set(re.findall('(?:src|href)="(.{5})', page)) == {"data:"}
    assert page.count("<table>") == len([*tmp_path.glob("*.csv")]) == len([*tmp_path.glob("*.tex")])
    for path in tmp_path.glob("*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str).stack().dropna()
        assert not cells.str.startswith("=").any() and "'" + ODD in set(cells), path
    escaped = r"=1+1 \textless{}b\textgreater{}50\% \& \$x\_1\$ \textbackslash{}emph\{怒\}"
    assert all(escaped in path.read_text(encoding="utf-8") for path in tmp_path.glob("*.tex"))
    assert latex.escape("[a]--b\n1–2") == "{[}a{]}-{}-b 1--2"


def test_the_tables_hold_the_results_numbers(clips, tmp_path):
    result = guessed(clips, 0.7)
    write_report(result, tmp_path)
    scores, errors = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("scores", "errors"))
    assert scores.loc[0, ["uar_low", "uar_high"]].tolist() == pytest.approx(
        result.interval("uar"), abs=1e-4
    )
    wrong = result.predictions.query("emotion != predicted")
    assert errors["clip"].tolist() == wrong.id.astype(int).tolist()[::-1][:20]


def test_no_path_is_published(clips, tmp_path):
    home = tmp_path / "my secret" / "audio"
    clips = clips.assign(file=[str(home / room / "a.wav") for room in ("x", "y")] * 48)
    facts = {
        "condition": {"model": str(home / "m.npz")},
        "skipped": [f"{home / 'b c.wav'}: no speech"],
    }
    write_report(guessed(clips, 0.7, **facts), tmp_path / "out", by="file")
    written = everything_in(tmp_path / "out")
    assert "secret" not in written and str(tmp_path) not in written
    assert all(part in written for part in ("x/a.wav", "b c.wav: no speech", "model m.npz"))


def test_a_report_replaces_only_its_own_unedited_files(clips, tmp_path):
    result = guessed(clips, 0.7)
    (tmp_path / "notes.csv").write_text("mine")
    write_report(result, tmp_path, by="room")
    write_report(result, tmp_path)
    assert (tmp_path / "notes.csv").exists() and not (tmp_path / "breakdown.csv").exists()
    with pytest.raises(InputError, match="index.html"):
        Page("Calls", kind="calls").write(tmp_path)
    for name in ("scores.tex", "index.html"):
        (tmp_path / name).write_text("mine")
        with pytest.raises(InputError, match=name):
            write_report(result, tmp_path)
        assert (tmp_path / name).read_text() == "mine"
    with pytest.raises(InputError, match="is a file"):
        check_report(tmp_path / "notes.csv" / "report")


def test_ratings_are_reported_and_synthetic_data_is_named(clips, tmp_path):
    clips = clips.assign(arousal=np.repeat(range(8), 12))
    facts = {"system": "light", "synthetic": True, "through": "telephone"}
    result = Ratings.of(clips, target="arousal", predicted=clips.arousal + 1.0, condition=facts)
    page = write_report(result, tmp_path).read_text(encoding="utf-8")
    assert "ratings are tied to speaker" in page and "Lin, 1989" in page
    for said in (page, text.report(result, by="speaker").encode("ascii").decode()):
        # 2 * 5.25 / (2 * 5.25 + 1)
        assert all(part in said for part in ("0.913", "synthetic", "simulated channel (telephone)"))


def test_ties_and_imbalance_are_found_only_where_they_are(clips):
    assert audit.imbalance(clips.emotion) == audit.class_ties(clips.emotion, clips.speaker) == []
    assert audit.uneven_speakers(clips.speaker) == []
    sentences = clips.id.astype(int).mod(12).rename("sentence")
    assert "alone gives a UAR of 100.0" in audit.class_ties(clips.emotion, sentences)[0]
    labels = clips.emotion.where(clips.speaker != "a", "fear")
    assert (
        "fear is tied to speaker a, with 12 of its 12" in audit.class_ties(labels, clips.speaker)[0]
    )
    assert "fear has 12" in audit.imbalance(labels)[0]
    rng = np.random.default_rng(0)
    shuffles = (pd.Series(rng.permutation(labels), name="emotion") for _ in range(10))
    assert not any(audit.class_ties(shuffle, clips.speaker) for shuffle in shuffles)


def encoded(samples, form, subtype):
    file = io.BytesIO()
    soundfile.write(file, samples / 2, 16000, subtype, format=form)
    return soundfile.read(io.BytesIO(file.getvalue()), dtype="float32")[0]


def test_copies_are_found_and_retakes_are_not():
    table = corpora.load("emodb")
    takes = [files.read(file) for file in table[table.speaker == table.speaker[0]].file]
    copies = [
        0.05 * takes[0][5003:-2000],
        encoded(takes[1], "MP3", None)[777:],
        encoded(takes[2], "OGG", "OPUS"),
        distortions.distort(takes[3], "telephone"),
        np.pad(takes[4], 12345),
    ]
    silences = [np.zeros(16000)] * 2
    found = near_duplicates([fingerprint(samples) for samples in takes + copies + silences])
    assert found[["first", "second"]].to_numpy().tolist() == [[n, len(takes) + n] for n in range(5)]


def test_a_model_that_knows_the_corpus_or_lacks_a_class_is_said_to(clips, tmp_path):
    facts = {"model": "light", "trained_on": ["emodb"], "left_out": {"awe": 8}}
    result = guessed(clips, 0.7, condition=facts)
    for said in (text.report(result), write_report(result, tmp_path).read_text(encoding="utf-8")):
        assert "trained on emodb" in said and "awe (8)" in said and "unseen" not in said
