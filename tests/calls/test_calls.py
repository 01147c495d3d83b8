import io
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
import soundfile
from sklearn.metrics import roc_auc_score

import emohelp
from emohelp.audio import distortions, files
from emohelp.calls import sides
from emohelp.errors import BatchError, InputError

LIGHT = {"model": "light"}


@pytest.fixture(scope="module")
def made(corpus, tmp_path_factory):
    """Eight short calls of four EMO-DB actors. The model has heard them: this tests the plumbing."""
    table = corpus("emodb", "anger,neutral,boredom")
    table = table[table.speaker.isin(sorted(set(table.speaker))[:5])]
    folder = tmp_path_factory.mktemp("calls")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(emohelp.calls.simulation, "_PROMPTS", 2)  # so that these few calls share each
        return emohelp.calls.simulate(table, folder, turns=3, angry_share=0.34)


@pytest.fixture(scope="module")
def ranking(made):
    return emohelp.calls(Path(made.file[0]).parent, **LIGHT)


@pytest.fixture(scope="module")
def clips(corpus):
    known = corpus("emodb").set_index("id").file
    names = {"prompt": "16a01Wb", "calm": "03a01Nc", "other": "03a02Nc", "angry": "03a01Wa"}
    return {name: 0.7 * distortions.telephone(files.read(known[id])) for name, id in names.items()}


def write_call(path, *parts, coding="PCM_16"):
    """Each part is a channel and its samples, and starts four seconds after the one before."""
    both = np.random.default_rng(0).normal(0, 1e-4, (len(parts) * 32000, 2))
    for number, (channel, samples) in enumerate(parts):
        both[number * 32000 + 4000 :, channel - 1][: len(samples)] += samples
    soundfile.write(path, both, 8000, coding)
    return path


def test_the_caller_is_found_on_either_side_and_angry_calls_come_first(made, ranking):
    both = ranking.merge(made, on="file", suffixes=("", "_true"))
    assert made.channel.nunique() == 2 and (both.channel == both.channel_true).all()
    assert set(both.channel_by) == {"prompts"} and ranking.score.is_monotonic_decreasing
    assert roc_auc_score(both.angry, both.score) > 0.9
    assert both.turns.between(3, 4).all()  # the prompts' echoes would double them


def test_prompts_are_left_out_of_calls_on_one_channel(made, ranking, tmp_path):
    for file in made.file:
        samples, rate = soundfile.read(file)
        mono = (samples / np.abs(samples).max(axis=0)).mean(axis=1)
        soundfile.write(tmp_path / Path(file).name, np.column_stack([mono, mono]), rate)
    mixed = emohelp.calls(tmp_path, **LIGHT)
    assert set(mixed.channel_by) == {"one channel"}
    assert mixed.speech_seconds.sum() == pytest.approx(ranking.speech_seconds.sum(), rel=0.2)


def test_copies_and_excerpts_of_a_call_are_not_taken_for_prompts(clips, tmp_path):
    said = [np.pad(clips[name], 8000) for name in ("calm", "other", "angry")]
    for name, count in {"whole": 3, "copy": 3, "most": 2, "start": 1}.items():
        soundfile.write(tmp_path / f"{name}.wav", np.concatenate(said[:count]), 8000)
    assert sorted(emohelp.calls(tmp_path, **LIGHT).turns) == [1, 2, 3, 3]


def test_a_silent_caller_is_listed_and_a_bad_file_loses_no_row(made, tmp_path, command):
    samples, rate = soundfile.read(made.file[0])
    samples[:, made.channel[0] - 1] = 0
    soundfile.write(tmp_path / "=silent.wav", samples, rate)
    (tmp_path / "broken.wav").write_bytes(Path(made.file[0]).read_bytes()[:9999])
    status, output, errors = command("calls", tmp_path, *made.file[2:5], "--model", "light")
    table = pd.read_csv(io.StringIO(output))
    assert status == 1 and "broken.wav" in errors and table.score.notna().sum() == 3
    assert table.iloc[-1].note == "no speech" and table.iloc[-1].file.endswith("=silent.wav")


@pytest.mark.parametrize("side", [1, 2])
def test_in_a_lone_call_the_side_that_answers_is_not_the_caller(clips, tmp_path, side):
    parts = [(3 - side, clips["prompt"]), (side, clips["calm"]), (side, clips["angry"])]
    path = write_call(tmp_path / "a.wav", *parts)
    row = emohelp.calls(path, **LIGHT).iloc[0]
    assert (row.channel, row.turns) == (side, 2) and row.moments.startswith("0:08-0:11 0:04-")
    assert emohelp.calls(path, channel=3 - side, **LIGHT).turns[0] == 1
    with pytest.raises(BatchError, match="no channel 3"):
        emohelp.calls(path, channel=3, **LIGHT)


def test_neither_length_nor_level_raises_a_score(clips, tmp_path, monkeypatch):
    monkeypatch.setattr(sides, "WINDOW", 16)
    parts = [(1, clips["prompt"]), (2, clips["calm"]), (2, clips["other"]), (2, clips["angry"])]
    write_call(tmp_path / "short.wav", *parts)
    write_call(tmp_path / "long.wav", *parts * 3)
    write_call(tmp_path / "quiet.wav", *[(side, samples / 10) for side, samples in parts])
    table = emohelp.calls(tmp_path, **LIGHT)
    assert table.turns.tolist() == [3, 3, 9] and table.score[0] - table.score[1] < 0.05
    starts = emohelp.calls.turns(tmp_path / "long.wav", **LIGHT).start
    assert (starts // 4).tolist() == [1, 2, 3, 5, 6, 7, 9, 10, 11]


def test_calm_calls_do_not_rise_with_their_length_or_as_far_as_their_voice():
    random, score = np.random.default_rng(0), emohelp.calls.score
    short, long = ([score(random.beta(1, 5, count)) for _ in range(500)] for count in (3, 40))
    assert roc_auc_score([0] * 500 + [1] * 500, short + long) < 0.57
    raised, outburst, furious = [0.55] * 8, [0.05] * 6 + [0.8] * 2, [0.9] * 8
    assert score(raised) < score(outburst) < score(furious)


def test_an_echo_is_silenced_and_the_turn_beside_it_is_kept(clips):
    prompt, turn = (files.from_array(clips[name], 8000) for name in ("prompt", "calm"))
    machine = np.pad(prompt, (0, len(turn) + 16000))
    caller = np.pad(turn, (len(prompt) + 12000, 4000))
    heard = sides.alone([caller + 0.1 * np.roll(machine, 2500), machine], 1)
    assert np.abs(heard - caller).max() < 0.005 < 0.1 * machine.max()


class Elements(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_the_report_plays_the_users_files_and_keeps_text_as_text(clips, tmp_path):
    (folder := tmp_path / "my calls").mkdir()
    parts = [(1, clips["prompt"]), (2, clips["angry"])]
    odd = write_call(folder / "=<img src=x> #1 ü%20.wav", *parts, coding="ULAW")
    soundfile.write(folder / "gsm.wav", clips["calm"], 8000, "GSM610")
    for _ in range(2):
        emohelp.calls(folder, report=tmp_path / "report", **LIGHT)
    text = (tmp_path / "report/index.html").read_text(encoding="utf-8")
    found = Elements(text).found
    linked, copied = (given["src"] for tag, given in found if tag == "audio")
    address, times = linked.split("#t=")
    assert (tmp_path / "report" / unquote(address)).resolve() == odd.resolve()
    assert [float(time) for time in times.split(",")] == pytest.approx([4, 6.9], abs=0.3)
    assert copied.startswith("data:audio/mpeg") and str(tmp_path) not in text
    assert not {"img", "script"} & {tag for tag, _ in found} and "not for judging" in text
    assert "\n'=<img" in (tmp_path / "report/ranking.csv").read_text(encoding="utf-8")


def test_the_report_replaces_no_foreign_file(made, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="index.html"):
        emohelp.calls(made.file[0], report=tmp_path, **LIGHT)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"false_alarms": 0.1}, "needs labels"),
        ({"labels": "missing.csv"}, "missing.csv"),
        ({"labels": "missing.csv", "false_alarms": 5}, "share such as"),
        ({"labels": pd.DataFrame({"file": ["call-001"], "angry": [True]})}, "1 angry and 0 other"),
    ],
)
def test_wrong_options_are_refused_before_the_work(made, options, cause):
    with pytest.raises(InputError, match=cause):
        emohelp.calls(made.file, model="no such model", **options)


def test_the_tutorial_runs_as_printed(tmp_path, monkeypatch, command):
    page = (Path(__file__).parents[2] / "book/manual/calls.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    monkeypatch.setenv("EMOHELP_WITHOUT", "standard")
    names = {}
    for language, code in re.findall(r"```(python|bash)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(code, names)
            continue
        _, *arguments, _, target = shlex.split(code)
        status, output, errors = command(*arguments)
        assert status == 0
        Path(target).write_text(output)
    flagged = pd.read_csv("flagged.csv")
    assert flagged.file.tolist() == pd.read_csv("ranking.csv").file.tolist()
    assert (
        flagged.flagged.tolist() == (flagged.score > names["ranking"].attrs["threshold"]).tolist()
    )
    assert "recall" in errors and "recall" in Path("report/index.html").read_text(encoding="utf-8")
