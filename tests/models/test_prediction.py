"""The shipped models on recordings as people have them."""

import io
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr

import emohelp
from emohelp.audio import distortions, files
from emohelp.environment import data_dirs
from emohelp.evaluation import sureness
from emohelp.models import answers
from emohelp.models.shipped import CLASSES
from tests.benchmarks.speech import judged_words

RATE = 16000
BEEP = 0.5 * np.sin(2 * np.pi * 1000 * np.arange(8000) / RATE)
SLAM = np.random.default_rng(0).normal(size=6000) * np.exp(-np.arange(6000) / 900)


@pytest.fixture(scope="module", params=["light", "standard"])
def model(request):
    if request.param == "standard":
        request.getfixturevalue("standard")
    return request.param


@pytest.fixture(scope="module")
def unseen(corpus):
    return corpus("ravdess", CLASSES).groupby("emotion").sample(20, random_state=1)


@pytest.fixture(scope="module")
def clips(unseen):
    return [files.read(file) for file in unseen.file[::4]]


def field(kind):
    folders = [parent.parent / "field" / kind for parent in data_dirs()]
    found = [file for folder in folders for file in sorted(folder.glob("*.flac"))]
    return found or pytest.skip(f"field/{kind} does not lie beside the corpora")


@pytest.fixture(scope="module")
def backgrounds():
    return [files.read(file) for file in field("background")[::8]]


def probabilities(audio, **options):
    return emohelp.predict(audio, **{"rate": RATE} | options).filter(like="p_").to_numpy()


@pytest.mark.parametrize(
    "change",
    [
        lambda x: 0.003 * x,
        lambda x: x + 0.2,
        lambda x: np.pad(x, (12345, 54321)),
        lambda x: np.column_stack([np.zeros_like(x), x]),
        lambda x: np.round(x * 32767).astype(np.int16),
    ],
    ids=["quiet", "offset", "padded", "dead channel", "int16"],
)
def test_the_same_speech_gets_the_same_probabilities(clips, model, change):
    changed = probabilities([change(x) for x in clips[::3]], model=model)
    np.testing.assert_allclose(changed, probabilities(clips[::3], model=model), atol=0.05)


def test_a_higher_rate_gets_the_same_probabilities(clips, model):
    higher = probabilities(soxr.resample(clips[0], RATE, 48000), rate=48000, model=model)
    np.testing.assert_allclose(higher, probabilities(clips[0], model=model), atol=0.05)


def test_other_sounds_around_the_speech_change_few_answers(clips, model, backgrounds):
    before = probabilities(clips, model=model).argmax(axis=1)
    rooms = [0.3 * room * x.std() / room.std() for x, room in zip(clips, backgrounds, strict=False)]
    spoiled = [
        *(np.concatenate([BEEP, x]) for x in clips),
        *(np.concatenate([x, SLAM]) for x in clips),
        *(np.concatenate([room, x]) for x, room in zip(clips, rooms, strict=True)),
    ]
    assert np.mean(probabilities(spoiled, model=model).argmax(axis=1) == np.tile(before, 3)) >= 0.95


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (BEEP[:800], "too short"),
        (np.zeros(0), "too short"),
        (np.zeros(32000), "no speech"),
        (np.full(32000, 0.3), "no speech"),
        (np.random.default_rng(0).normal(size=48000), "no speech"),
        (np.tile(np.pad(BEEP, 4000), 4), "no speech"),
        (np.append(BEEP, np.nan), "invalid"),
    ],
)
def test_what_is_not_speech_is_refused(samples, cause):
    with pytest.raises(emohelp.InputError, match=cause):
        emohelp.predict(samples, rate=RATE, model="light")


def test_an_array_needs_its_rate():
    with pytest.raises(emohelp.InputError, match="rate="):
        emohelp.predict(BEEP)


def test_it_is_right_on_an_unseen_corpus_and_grows_unsure_in_noise(unseen, model):
    clean, drowned = (
        sureness.summary(emohelp.evaluate(unseen, model=model, through=recipe))
        for recipe in ("", "noise=0")
    )
    assert clean["UAR"] > {"light": 0.42, "standard": 0.55}[model] and clean["anger AUC"] > 0.8
    assert drowned["mean probability"] < min(clean["mean probability"], drowned["UAR"] + 0.15)
    assert drowned["commonest answer"] < 0.7


def test_sure_answers_about_one_word_in_the_field_are_mostly_right(standard):
    said = judged_words(field("words"), "standard")
    sure = said[said.probability >= 0.8]
    assert len(sure) >= 5 and sure.right.mean() >= 0.8


def test_a_long_recording_agrees_with_its_timeline(corpus, model):
    table = corpus("emodb").groupby("emotion").head(8)
    turns = [*table.file[table.emotion == "anger"], *table.file[table.emotion == "sadness"][:1]]
    call = np.concatenate([np.pad(files.read(file), (0, 6 * RATE)) for file in turns])
    whole = emohelp.predict(call, rate=RATE, model=model)
    parts = emohelp.predict(call, rate=RATE, model=model, timeline=True)
    assert whole.emotion[0] == "anger" and len(parts) == 9
    assert whole.p_anger[0] == pytest.approx(
        np.average(parts.p_anger, weights=parts.end - parts.start)
    )


def test_a_timeline_of_one_party_in_a_call(command, corpus, tmp_path, model):
    known = corpus("emodb").set_index("id").file
    angry, sad = (distortions.telephone(files.read(known[name])) for name in ("03a01Wa", "03a02Ta"))
    call = np.zeros((12 * 8000, 2))
    for start, channel, speech in ((1, 0, angry), (4, 1, angry), (8, 0, sad)):
        call[start * 8000 : start * 8000 + len(speech), channel] = 0.9 * speech
    soundfile.write(tmp_path / "call.wav", call, 8000, "ULAW")
    options = "--channel", 1, "--model", model, "--plot", tmp_path / "t.svg"
    table = pd.read_csv(io.StringIO(command("predict", tmp_path / "call.wav", *options)[1]))
    assert table.emotion[0] == "anger" and table.emotion[1] in ("sadness", "neutral")
    assert table.start.tolist() == pytest.approx([1, 8], abs=0.2)
    assert "<svg" in (tmp_path / "t.svg").read_text()


def test_adapting_takes_away_what_the_batch_shares(clips):
    plain, adapted = (np.log(probabilities(clips, model="light", adapt=a)) for a in (False, True))
    assert np.ptp(adapted.mean(axis=0)) < 1e-6 < np.ptp(plain.mean(axis=0))
    with pytest.raises(emohelp.InputError, match="at least 8"):
        emohelp.predict(clips[:3], rate=RATE, model="light", adapt=True)


def test_one_bad_file_does_not_lose_the_others_and_nothing_is_kept(
    tmp_path, command, synthetic, monkeypatch, model
):
    monkeypatch.setenv("EMOHELP_CACHE", str(tmp_path / "cache"))
    shutil.copy(synthetic.file[0], tmp_path / "a.WAV")
    (tmp_path / "b.wav").touch()
    shutil.copy(synthetic.file[1], tmp_path / "c.wav")
    status, output, errors = command("predict", tmp_path, "--model", model)
    assert status == 1 and "b.wav" in errors and not (tmp_path / "cache").exists()
    assert [line.split(",")[0][-5:] for line in output.splitlines()] == ["file", "a.WAV", "c.wav"]


def test_a_row_is_printed_before_the_next_file_is_read(command, synthetic, monkeypatch, capsys):
    printed, judge = [], answers.timeline_of
    monkeypatch.setenv("EMOHELP_JOBS", "1")
    monkeypatch.setattr(
        answers, "timeline_of", lambda *a: printed.append(capsys.readouterr().out) or judge(*a)
    )
    command("predict", *synthetic.file[:3], "--model", "light")
    assert synthetic.file[0] in printed[1] and synthetic.file[1] in printed[2]


def test_without_the_encoder_the_default_is_light_and_says_so(command, synthetic, monkeypatch):
    monkeypatch.setenv("EMOHELP_WITHOUT", "standard")
    status, output, errors = command("predict", synthetic.file[0])
    assert (status, output) == command("predict", synthetic.file[0], "--model", "light")[:2]
    assert "'light'" in errors
    assert command("predict", synthetic.file[0], "--model", "standard")[0] == 1


def test_the_default_is_standard_and_imports_nothing_heavy(standard, unseen):
    script = (
        "import sys, emohelp.cli; emohelp.cli.main(sys.argv[1:]);"
        "assert not {'torch', 'sklearn', 'pandas', 'numba', 'scipy'} & set(sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, "predict", unseen.file.iloc[0]])
    found = pd.read_csv(io.BytesIO(output)).filter(like="p_")
    np.testing.assert_allclose(found, emohelp.load("standard").predict_proba(unseen[:1]), atol=1e-3)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_hour_of_audio_needs_under_a_gigabyte(synthetic, tmp_path):
    speech = np.pad(files.read(synthetic.file[0]), (0, 10 * RATE))
    soundfile.write(tmp_path / "hour.wav", np.resize(speech, 3600 * RATE), RATE)
    script = (
        "import emohelp, sys; emohelp.predict(sys.argv[1], model='light');"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = subprocess.check_output([sys.executable, "-c", script, tmp_path / "hour.wav"])
    assert int(peak) * 1024 < 1e9
