import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import emohelp
from emohelp.audio import files
from emohelp.features.clips import Piece
from emohelp.models import archive
from tests.models.fixtures import FOLDER, TEXTS, probe

SYSTEMS = ["gist", "prosody", "salience", "light"]
PROBED = [*(("format1", n) for n in SYSTEMS), *(("format2", n) for n in [*SYSTEMS, "ratings"])]
SPOKEN = json.loads((FOLDER / "speech-answers.json").read_text())


@pytest.mark.parametrize("name", ["gist", "prosody", "salience", "fusion", "light"])
def test_a_saved_model_gives_the_same_probabilities(synthetic, tmp_path, name):
    model = emohelp.train(synthetic, system=name, augment="none")
    emohelp.save(model, tmp_path / "model")
    loaded = emohelp.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(synthetic), model.predict_proba(synthetic))
    assert loaded.score(synthetic, synthetic.emotion) > 0.7


@pytest.mark.parametrize(("folder", "name"), PROBED)
def test_stored_files_keep_their_outputs(folder, name):
    expected = json.loads((FOLDER.with_name(folder) / "answers.json").read_text())[name]
    features, decider = emohelp.load(FOLDER.with_name(folder) / f"{name}.npz")
    rows = features.attempt(TEXTS) if name == "salience" else list(map(features.describe, probe()))
    decide = decider.predict if name == "ratings" else decider.predict_proba
    np.testing.assert_allclose(decide(features.stack(rows)), expected, atol=0.02)


@pytest.mark.parametrize("name", SPOKEN)
def test_format_1_files_keep_nine_answers_in_ten_on_clean_speech(corpus, request, name, tmp_path):
    if name == "emodb-encoder":
        request.getfixturevalue("encoder_model")
    table = corpus("emodb", "anger,happiness,sadness,neutral")
    table = table[table.speaker.isin(["emodb/03", "emodb/08", "emodb/11"])]
    table = corpus("ravdess")[::5] if name == "shipped" else table
    emohelp.save(emohelp.load(FOLDER / f"{name}.npz"), tmp_path / "again.npz")
    now = emohelp.load(tmp_path / "again.npz").predict(table)
    assert np.mean([a[0] == b for a, b in zip(now, SPOKEN[name], strict=True)]) >= 0.9


@pytest.mark.parametrize("name", ["emodb-prosody", "emodb-light", "emodb-fusion"])
def test_format_1_files_get_the_pitch_that_they_were_trained_on(corpus, name):
    features = emohelp.load(FOLDER / f"{name}.npz").features
    voice = getattr(features, "voice", features)
    piece = Piece(files.read(corpus("emodb").set_index("id").file["03a02Wb"]))
    found = dict(zip(voice.get_feature_names_out(), voice.describe(piece), strict=True))
    assert found["pitch_range"] == pytest.approx(19.03, abs=0.01)  # at eae3118; guarded, 17.27


def rewritten(path, old, new, **changed):
    arrays = dict(np.load(archive.locate("light")))
    assert old in str(arrays["header"])
    np.savez(path, **arrays | changed | {"header": str(arrays["header"]).replace(old, new)})
    return path


def test_a_file_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    (tmp_path / "a").write_bytes(pickle.dumps(Trap()))
    np.savez(tmp_path / "b.npz", header=np.array(Trap()))
    rewritten(tmp_path / "c.npz", '"LightFeatures"', '"Popen"')
    for name in ("a", "b.npz", "c.npz"):
        with pytest.raises(emohelp.InputError, match="not an emohelp model"):
            emohelp.load(tmp_path / name)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("old", "new"), [('"format": 2', '"format": 3'), ('"version": 2', '"version": 99')]
)
def test_a_later_format_or_feature_version_is_named(tmp_path, old, new):
    with pytest.raises(emohelp.InputError, match="needs a newer emohelp"):
        emohelp.load(rewritten(tmp_path / "m.npz", old, new))


def test_damage_anywhere_gets_a_message(tmp_path):
    whole, path = archive.locate("light").read_bytes(), tmp_path / "m.npz"
    for place in np.linspace(100, len(whole) - 400, 12).astype(int):
        for content in (whole[:place], whole[:place] + bytes(64) + whole[place + 64 :]):
            path.write_bytes(content)
            with pytest.raises(emohelp.InputError, match="m.npz: .*damaged"):
                emohelp.load(path)
    for change in (('"weights_"', '"weighs_"'), ("", "")):
        with pytest.raises(emohelp.InputError, match="damaged"):
            emohelp.load(rewritten(path, *change, array3=np.zeros((5, 4))))


def test_a_file_that_unpacks_too_far_is_refused_unread(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "m.npz", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("header.npy", bytes(2_000_000))
    monkeypatch.setattr(archive, "LARGEST_MB", 1)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(emohelp.InputError, match="unpacks to more than the 1 MB"):
        emohelp.load(tmp_path / "m.npz")


def test_own_classes_train_predict_and_stay_text(command, synthetic, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"anger": "=1+1", "sadness": "fed up", "neutral": "<b>$x$"}
    synthetic.replace({"emotion": names})[["file", "speaker", "emotion"]].to_csv("m.csv")
    Path("=a.wav").write_bytes(Path(synthetic.file[0]).read_bytes())
    assert command("train", "m.csv", "--out", "m.npz")[0] == 0
    status, output, _ = command("predict", "=a.wav", "--model", "m.npz")
    table = pd.read_csv(io.StringIO(output))
    assert list(table) == ["file", "emotion", "p_<b>$x$", "p_=1+1", "p_fed up"]
    assert (status, table.file[0], table.emotion[0]) == (0, "'=a.wav", "'=1+1")


def test_features_are_the_same_as_csv_and_npz(command, synthetic, tmp_path):
    for name in ("f.csv", "f.npz"):
        command("features", *synthetic.file[:2], "--system", "prosody", "--out", tmp_path / name)
    table, arrays = pd.read_csv(tmp_path / "f.csv", index_col="file"), np.load(tmp_path / "f.npz")
    assert list(table.index) == list(arrays["files"]) == list(synthetic.file[:2])
    assert list(table) == list(arrays["names"]) and "pitch_mean" in table
    np.testing.assert_allclose(table, arrays["features"], rtol=1e-6)


def test_a_model_trained_by_default_stands_noise(corpus):
    table = corpus("emodb", "anger,happiness,sadness,neutral")
    held_out = table.speaker.isin(["emodb/03", "emodb/08", "emodb/11"])
    model = emohelp.train(table[~held_out])
    clean, noisy = (
        emohelp.evaluate(table[held_out], model=model, through=line).score()
        for line in ("", "noise=20")
    )
    assert noisy > max(0.8, clean - 0.06)
