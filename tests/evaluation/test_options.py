"""The protocols that reviewers ask for."""

import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.dummy import DummyClassifier

import emohelp
from emohelp import InputError, evaluate, make_system
from emohelp.evaluation.folds import make_folds

SEEN = []


class Spy(DummyClassifier):
    def fit(self, X, y):
        SEEN.append(("train", X[:, 0]))
        return super().fit(X, y)

    def predict_proba(self, X):
        SEEN.append(("test", X[:, 0]))
        return super().predict_proba(X)


def above_the_telephone(samples, rate):
    power = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
    return power[len(power) * 9 // 16 :].sum() / power.sum()


@pytest.fixture
def plain(synthetic):
    """A table as a researcher has it."""
    names = synthetic.speaker.str[-2:]
    return pd.DataFrame({"path": synthetic.file, "speaker_id": names, "label": synthetic.emotion})


def test_a_plain_dataframe_serves_everywhere_and_keeps_its_columns(plain):
    plain["room"] = "=A1"
    assert evaluate(plain).predictions.room.eq("=A1").all()
    answers = emohelp.predict(plain[3:6], model=emohelp.train(plain, augment="telephone"))
    assert list(answers.emotion) == list(answers.label) and list(answers.room) == ["=A1"] * 3


def test_apart_tests_each_row_once_on_a_new_speaker_and_sentence():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"speaker": random.integers(9, size=300), "line": random.integers(7, size=300)}
    )
    folds = make_folds(table, table, apart="line")
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(300))
    for train, test in folds:
        assert len(train) > 100
        assert not any(table[name].iloc[train].isin(table[name].iloc[test]).any() for name in table)


def test_apart_stops_words_from_giving_the_class_away():
    classes = ["anger", "sadness"] * 5
    rows = [(f"s{s}", c, f"word{n}", n) for s in range(6) for n, c in enumerate(classes)]
    table = pd.DataFrame(rows, columns=["speaker", "emotion", "text", "sentence"])
    assert evaluate(table, system="salience").score() == 1
    assert evaluate(table, system="salience", apart="sentence").score() <= 0.5


def test_a_given_partition_is_followed_and_checked(plain):
    parts = plain.speaker_id.map({"01": "Train", "02": "training", "03": "dev", "04": "TEST"})
    for table, options in (
        (plain.assign(split=parts), {}),
        (plain.assign(mine=parts), {"split": "mine"}),
    ):
        assert set(evaluate(table, **options).predictions.speaker) == {"04"}
    assert len(evaluate(plain.assign(split="test"), model="light").predictions) == 24
    numbered = evaluate(plain.assign(k=plain.speaker_id.astype(int) % 2), split="k").predictions
    assert numbered.groupby("fold").speaker.agg(set).tolist() == [{"02", "04"}, {"01", "03"}]
    with pytest.raises(InputError, match=r"same speaker on both sides \(04\)"):
        evaluate(plain.assign(split=[*parts[:-1], "train"]))


@pytest.mark.parametrize(
    ("options", "narrow"),
    [
        ({"augment": "telephone"}, {"train": 18, "test": 0}),
        ({"through": "telephone"}, {"train": 0, "test": 6}),
    ],
)
def test_copies_reach_only_their_own_side(plain, options, narrow):
    SEEN.clear()
    evaluate(plain, system=make_system(above_the_telephone, classifier=Spy()), **options)
    assert {(side, (shares < 1e-8).sum()) for side, shares in SEEN} == set(narrow.items())


def test_skip_bad_lists_and_counts(command, plain, tmp_path):
    soundfile.write(tmp_path / "hum.wav", np.sin(np.arange(16000) / 20), 16000)
    plain.assign(path=[str(tmp_path / "hum.wav"), *plain.path[1:]]).to_csv(tmp_path / "m.csv")
    status, _, errors = command("evaluate", tmp_path / "m.csv")
    assert status == 1 and "hum.wav" in errors and "--skip-bad" in errors
    summary = json.loads(command("evaluate", tmp_path / "m.csv", "--skip-bad", "--json")[1])
    assert (summary["n"], summary["skipped"]) == (23, 1)
    status, _, errors = command("train", tmp_path / "m.csv", "--skip-bad", "--out", tmp_path / "m")
    assert status == 0 and "hum.wav" in errors


def test_a_named_corpus_skips_by_itself(synthetic, tmp_path):
    soundfile.write(tmp_path / "short.wav", np.ones(800), 16000)
    result = evaluate(synthetic.assign(file=[str(tmp_path / "short.wav"), *synthetic.file[1:]]))
    assert len(result.predictions) == 23 and "short.wav" in result.skipped[0]


def test_several_systems_share_folds_and_write_their_predictions(command, plain, tmp_path):
    plain.assign(room=["a", "b"] * 12).to_csv(tmp_path / "m.csv", index=False)
    arguments = "--system", "light,prosody", "--by", "room", "--predictions", tmp_path / "p.csv"
    for _ in range(2):  # its own output is replaced
        status, output, errors = command("evaluate", tmp_path / "m.csv", *arguments, "--json")
        assert status == 0, errors
    assert list(json.loads(output)["systems"]) == ["light", "prosody"]
    written = pd.read_csv(tmp_path / "p.csv")
    assert {"file", "fold", "emotion", "predicted", "p_anger", "room"} <= set(written)
    assert written.groupby("file").fold.agg(["nunique", "size"]).eq([1, 2]).all(axis=None)


def test_a_model_is_scored_by_what_predict_says(plain):
    result = evaluate(plain.replace({"label": {"neutral": "awe"}}), model="light")
    answers = emohelp.predict(result.predictions.file, model="light")
    np.testing.assert_allclose(result.predictions.p_anger, answers.p_anger)
    assert result.condition["left_out"] == {"awe": 8}
    pooled = evaluate(plain, model="light", classes="anger,non-anger").predictions
    assert set(pooled.predicted) <= {"anger", "non-anger"}
    np.testing.assert_allclose(pooled.p_anger + pooled["p_non-anger"], 1)


def test_ratings_from_evaluation_to_prediction(command, plain, tmp_path):
    rated = plain.assign(arousal=plain.label.map({"anger": 4.5, "neutral": 2.5, "sadness": 1.5}))
    rated.drop(columns="label").to_csv(data := tmp_path / "m.csv")
    for system in ("light", "gist"):
        output = command("evaluate", data, "--target", "arousal", "--system", system, "--json")[1]
        assert json.loads(output)["ccc"] > 0.6
    assert command("train", data, "--target", "arousal", "--out", tmp_path / "m.npz")[0] == 0
    answers = emohelp.predict(rated.path, model=tmp_path / "m.npz")
    assert list(answers) == ["file", "arousal"]
    assert np.abs(answers.arousal - rated.arousal).mean() < 0.7
    assert evaluate(data, model=tmp_path / "m.npz").score("ccc") > 0.8


def test_the_demo_says_that_it_is_synthetic(command, monkeypatch):
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    assert "synthetic" in command("evaluate", "urdu")[1].lower()
    assert json.loads(command("evaluate", "urdu", "--json")[1])["synthetic"] is True
