import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

import emohelp
from emohelp.audio import distortions, files
from emohelp.evaluation.tables import through
from emohelp.models import shipped
from emohelp.models.training import assess
from tests.models.fixtures import FOLDER, TEXTS, probe


@pytest.mark.parametrize("name", ["gist", "prosody", "salience", "fusion", "light"])
def test_a_saved_model_gives_the_same_probabilities(synthetic, tmp_path, name):
    model = emohelp.train(synthetic, system=name)
    emohelp.save(model, tmp_path / "model")
    loaded = emohelp.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(synthetic), model.predict_proba(synthetic))
    assert loaded.score(synthetic, synthetic.emotion) > 0.7


@pytest.mark.parametrize("name", ["gist", "prosody", "salience", "light"])
def test_format_1_files_keep_their_answers(name):
    expected = json.loads((FOLDER / "answers.json").read_text())[name]
    model = emohelp.load(FOLDER / f"{name}.npz")
    given = TEXTS if name == "salience" else probe()
    np.testing.assert_allclose(model.predict_proba(given), expected, atol=0.02)


def rewritten(path, change):
    arrays = dict(np.load(FOLDER / "light.npz"))
    np.savez(path, **arrays | {"header": change(str(arrays["header"]))})
    return path


def test_a_file_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    (tmp_path / "a").write_bytes(pickle.dumps(Trap()))
    np.savez(tmp_path / "b.npz", header=np.array(Trap()))
    rewritten(tmp_path / "c.npz", lambda header: header.replace('"Ridge"', '"Popen"'))
    for name in ("a", "b.npz", "c.npz"):
        with pytest.raises(emohelp.InputError, match="not an emohelp model"):
            emohelp.load(tmp_path / name)
    assert not (tmp_path / "sprung").exists()


def test_a_later_format_is_named(tmp_path):
    later = rewritten(
        tmp_path / "m.npz", lambda header: header.replace('"format": 1', '"format": 2')
    )
    with pytest.raises(emohelp.InputError, match="format 2 needs a newer"):
        emohelp.load(later)


def test_training_never_overwrites_the_manifest(command, manifest):
    before = manifest.read_bytes()
    status, _, errors = command("train", manifest, "--out", manifest)
    assert status == 1 and "not a model" in errors and manifest.read_bytes() == before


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


def test_the_shipped_model_is_what_its_recipe_makes(corpus):
    tables = [corpus(name) for name in shipped.CORPORA]
    rebuilt = emohelp.train(tables, classes=shipped.CLASSES, augment=shipped.AUGMENT)
    unseen = corpus("nemo")[::10]
    np.testing.assert_allclose(
        emohelp.load().predict_proba(unseen), rebuilt.predict_proba(unseen), atol=0.02
    )


def test_the_shipped_model_works_on_calls_of_an_unseen_corpus(corpus):
    table = corpus("ravdess")[::3]
    wide, narrow = (
        assess(emohelp.load(), through(table, line)).score("uar") for line in ("", "telephone")
    )
    assert narrow > max(0.4, wide - 0.08)


def test_a_timeline_of_one_party_in_a_call(command, corpus, tmp_path):
    known = corpus("emodb").set_index("id").file
    angry, sad = (distortions.telephone(files.read(known[name])) for name in ("03a01Wa", "03a02Ta"))
    call = np.zeros((12 * 8000, 2))
    for start, channel, speech in ((1, 0, angry), (4, 1, angry), (8, 0, sad)):
        call[start * 8000 : start * 8000 + len(speech), channel] = 0.9 * speech
    soundfile.write(tmp_path / "call.wav", call, 8000, "ULAW")
    _, output, _ = command(
        "predict", tmp_path / "call.wav", "--channel", 1, "--plot", tmp_path / "t.svg"
    )
    table = pd.read_csv(io.StringIO(output))
    assert table.emotion.tolist() == ["anger", "sadness"]
    assert table.start.tolist() == pytest.approx([1, 8], abs=0.2)
    assert "<svg" in (tmp_path / "t.svg").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("timeline", [False, True])
def test_an_hour_of_audio_needs_under_a_gigabyte(synthetic, tmp_path, timeline):
    speech = np.concatenate([files.read(file) for file in synthetic.file])
    soundfile.write(tmp_path / "hour.wav", np.resize(speech, 3600 * 16000), 16000)
    script = (
        f"import emohelp, sys; emohelp.predict(sys.argv[1], timeline={timeline});"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = subprocess.check_output([sys.executable, "-c", script, tmp_path / "hour.wav"])
    assert int(peak) * 1024 < 1e9
