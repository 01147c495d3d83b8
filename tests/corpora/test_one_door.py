"""Tables that would mislead are read rightly or refused, whichever way they come in."""

import os
from datetime import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from emohelp.corpora import COLUMNS, CORPORA, align, column, load, recordings_of
from emohelp.errors import InputError

NAN = pytest.approx(np.nan, nan_ok=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / f"{name}.wav").touch()
    monkeypatch.chdir(tmp_path)


def frame(*without, **columns):
    usual = {"file": ["a.wav", "b.wav"], "speaker": ["ann", "ben"], "emotion": ["anger", "sad"]}
    return pd.DataFrame(usual | columns).drop(columns=list(without))


@pytest.fixture(params=["DataFrame", "csv", "xlsx"])
def door(request):
    """Load a table in one of its forms, and check that the result passes again unchanged."""

    def through(table, **options):
        data = table if request.param == "DataFrame" else f"mine.{request.param}"
        if request.param != "DataFrame":
            (table.to_csv if request.param == "csv" else table.to_excel)(data, index=False)
        loaded = load(data, **options)
        assert_frame_equal(load(loaded, **options), loaded)
        return loaded

    return through


READ = [
    (frame(speaker=["Anna", " anna"]), "speaker", ["Anna", "Anna"]),
    (frame(speaker=["Zo\u00eb", "zoe\u0308"]), "speaker", ["Zoë", "Zoë"]),
    (frame(speaker=["3", "3.0"]), "speaker", ["3", "3"]),
    (frame(speaker=["3", 3.0]), "speaker", ["3", "3"]),
    (frame(speaker=["1.1", "1.10"]), "speaker", ["1.1", "1.10"]),
    (frame(emotion=["1", "1.0"]), "emotion", ["1", "1"]),
    (frame(emotion=["None", "-1"]), "emotion", ["none", "-1"]),
    (frame(channel=["Left", "B"]), "channel", [1, 2]),
    (frame(channel=[2, None]), "channel", [2, NAN]),
    (frame(file="a.wav", channel=["ch1", "R"]), "channel", [1, 2]),
    (frame(start=["0:25", "00:01:02.5"]), "start", [25, 62.5]),
    (frame(end=["0 days 00:00:03", "NaT"]), "end", [3, NAN]),
    (frame(**{"Start Time (s)": [1, 2]}), "start", [1, 2]),
    (frame(start_ms=[1500, 20]), "start", [1.5, 0.02]),
    (frame(onset=[1, 2], offset=[3, 4]), "end", [3, 4]),
    (frame(offset=[1, 2], duration=[3, 4]), "end", [4, 6]),
    (frame(**{"from": [1, 2], "to": [3, 4]}), "end", [3, 4]),
    (frame(**{"from": "4930123456", "to": "4930654321"}), "end", [NAN, NAN]),
    (frame(onset=["p", "t"]), "onset", ["p", "t"]),
    (frame("file", text="no", clip=["x.mp4", "y.mp4"]), "file", ["", ""]),
    (frame(duration=[3, 4]), "end", [NAN, NAN]),
    (frame(start_time="2024-05-01 10:00"), "start", [NAN, NAN]),
    (frame(file="a.wav", start=[0, 1.96], end=[2, 3]), "start", [0, 1.96]),
    (frame(file="a.wav", speaker="ann", start=[0, 1], end=[2, 3]), "end", [2, 3]),
    (frame(Partition=["Training", "val"]), "split", ["train", "dev"]),
    (frame(split=["eval", "test"]), "split", ["dev", "test"]),
    (frame(set=["A", "B"]), "set", ["A", "B"]),
    (frame("speaker", speaker_id=["x", "y"]), "speaker", ["x", "y"]),
    (frame("emotion", Label=["joy", "sad"]), "emotion", ["happiness", "sadness"]),
    (frame(label=["0", "1"]), "label", ["0", "1"]),
    (frame(gender=["F", "diverse"]), "sex", ["female", ""]),
    (frame(gender=["F", "diverse"]), "gender", ["F", "diverse"]),
    (frame(Site=["007", "NA"]), "Site", ["007", "NA"]),
    (frame(id=["x", "y"]), "id", ["x", "y"]),
    (frame(id=["x", "x"]), "own_id", ["x", "x"]),
    (frame(listeners=["12", "9"]), "own_listeners", ["12", "9"]),
    (frame(syllables=["7", "9"]), "own_syllables", ["7", "9"]),
]


@pytest.mark.parametrize(("table", "name", "values"), READ)
def test_a_column_is_read_as_it_is_meant(door, table, name, values):
    assert door(table)[name].tolist() == values


REFUSED = [
    (frame(file="a.wav", start=[0, 1], end=[2, 3]), r"row \d: its audio overlaps row \d's"),
    (frame(file=["a.wav", "x/../a.wav"], start=[None, 5]), "overlaps"),
    (frame(file="a.wav", channel=[None, 2]), "overlaps"),
    (frame(file="a.wav"), "audio of row .*speaker ben, not ann"),
    (frame(file="a.wav", speaker="ann"), "audio of row .*emotion sadness, not anger"),
    (frame(file="a.wav", speaker="ann", emotion="sad", start=[0, None]), "repeats row"),
    *((frame(emotion=["sad", na]), "missing value|is empty") for na in ("NA", "n/a", "?", None)),
    (frame(speaker=["ann", "n/a"]), "missing value"),
    (frame(emotion=[2, 2.5]), "2.5, is a rating.*--target"),
    (frame(channel=[0, 1]), "count from 1"),
    (frame(channel=["caller", "agent"]), "'caller', is not 1, 2, left"),
    (frame(start=["1", "n/a"]), "'n/a', is not a time"),
    (frame(offset=[1, 2]), "could be the start or the end"),
    (frame(start_sample=[0, 8000]), "not in seconds"),
    (frame(split=["train", "holdout?"]), "is not train, dev or test"),
    (frame(split=["train", ""]), "its split is empty"),
    (frame("speaker", actor="x", subject="y"), "actor and subject could each be the speaker"),
    (frame("emotion", arousal=[1, 2]), "missing column emotion.*--target"),
    (frame(file=["a.wav", "gone.wav"]), "there is no file .*gone.wav"),
]


@pytest.mark.parametrize(("table", "cause"), REFUSED)
def test_what_would_mislead_is_refused(door, table, cause):
    with pytest.raises(InputError, match=cause):
        door(table)


@pytest.mark.parametrize("notes", [["phone", "studio"], ["0", "0"]])
def test_a_channel_that_is_no_number_matters_only_where_there_is_a_choice(record, tmp_path, notes):
    record(tmp_path / "a.wav")
    record(tmp_path / "b.wav")
    assert load(frame(channel=notes))["own_channel"].tolist() == notes
    record(tmp_path / "b.wav", channels=2)
    with pytest.raises(InputError, match="its channel"):
        load(frame(channel=notes))


def test_a_link_is_the_recording_that_it_points_to(tmp_path):
    (tmp_path / "link.wav").symlink_to("a.wav")
    with pytest.raises(InputError, match="it is the audio of row 0"):
        load(frame(file=["a.wav", "link.wav"]))


SPANS = st.tuples(st.integers(0, 9), st.integers(1, 5), st.integers(0, 2), st.sampled_from("xy"))


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(SPANS, min_size=2, max_size=5, unique_by=lambda span: span[:3]))
def test_overlaps_are_those_that_comparing_every_pair_finds(spans):
    table = pd.DataFrame(spans, columns=["start", "duration", "channel", "speaker"])
    table = table.assign(file="a.wav", emotion="sad", channel=table.channel.replace(0, np.nan))
    leaks = any(
        a[3] != b[3] and a[2] * b[2] != 2 and a[0] <= b[0] < a[0] + a[1]
        for a in spans
        for b in spans
    )
    if leaks:
        with pytest.raises(InputError, match="overlaps"):
            load(table)
    else:
        assert len(load(table)) == len(spans)


def test_a_target_is_numeric_and_needs_no_emotion(door):
    rated = door(frame("emotion", Arousal=["2,5", "-1"]), target="arousal")
    assert rated[["emotion", "arousal"]].values.tolist() == [["", 2.5], ["", -1]]
    for cell, cause in [("high", "is not a number"), ("inf", "is not a number"), ("", "is empty")]:
        with pytest.raises(InputError, match=f"its arousal.* {cause}"):
            door(frame(arousal=["1", cell]), target="arousal")
    with pytest.raises(InputError, match="missing column valence"):
        door(frame(), target="valence")


def test_audformats_index_is_read(tmp_path):
    times = {"start": pd.to_timedelta([0, 1.5], "s"), "end": pd.to_timedelta([None, 3], "s")}
    table = frame(**times).astype({"emotion": "category"}).set_index(["file", "start", "end"])
    table.to_csv("saved.csv")
    for loaded in (load(table), load("saved.csv")):
        assert loaded[["file", "start", "end"]].values.tolist() == [
            [str(tmp_path / "a.wav"), 0, NAN],
            [str(tmp_path / "b.wav"), 1.5, 3],
        ]


def test_a_workbooks_table_is_found_under_a_title_on_any_sheet():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="About")
        frame().to_excel(book, sheet_name="Labels", startrow=2, index=False)
        for row, cell in enumerate(["start", time(0, 1, 2), 3], 3):
            book.sheets["Labels"].cell(row, 4, cell)
    assert load("book.xlsx")["start"].tolist() == [62, 3]
    with pd.ExcelWriter("book.xlsx", mode="a") as book:
        frame().to_excel(book, sheet_name="More")
    with pytest.raises(InputError, match="Labels, More each hold a table"):
        load("book.xlsx")


def test_distorted_copies_and_slices_pass_unchanged(synthetic):
    copies = [synthetic.assign(distortion=recipe) for recipe in ("", "telephone")]
    both = pd.concat(copies, ignore_index=True)
    assert_frame_equal(load(copies), both)
    assert_frame_equal(load(both[::5]), both[::5].reset_index(drop=True))
    with pytest.raises(InputError, match="repeats row 0 of table 1"):
        load([synthetic, synthetic])


def test_a_files_distortion_column_is_only_a_note():
    frame(distortion="clipped").to_csv("mine.csv", index=False)
    assert list(load("mine.csv")) == [*COLUMNS, "own_distortion"]


@pytest.fixture
def namesakes(tmp_path):
    sessions = {"one": ["Ann", "03"], "two": ["ann", "3"]}
    for name, speakers in sessions.items():
        (tmp_path / name).mkdir()
        for file in ("a.wav", "b.wav"):
            (tmp_path / name / file).touch()
        frame(speaker=speakers).to_csv(f"{name}/labels.csv", index=False)
    return ["one/labels.csv", "two/labels.csv"]


def test_manifests_of_one_name_stay_two_corpora_with_the_same_speakers(namesakes):
    assert load(namesakes)["corpus"].unique().tolist() == ["one/labels", "two/labels"]
    apart = [load(path) for path in namesakes]
    for table in (load(namesakes), load(apart), pd.concat(align(*apart))):
        assert table["id"].is_unique and table["corpus"].nunique() == 2
        assert table["speaker"].tolist() == ["Ann", "03"] * 2


def test_training_and_test_may_share_rows_but_not_audio_under_two_speakers():
    table = load(frame())
    assert_frame_equal(align(table, table)[1], table)
    with pytest.raises(InputError, match="overlaps row 0 of the training table"):
        align(table, load(frame(speaker=["cy", "ben"])))


def test_a_manifest_named_as_a_corpus_is_not_that_corpus():
    frame().to_csv("emodb.csv", index=False)
    assert not load("emodb.csv")["corpus"].isin(CORPORA).any()


@pytest.mark.parametrize("spelled", [b"caf\xe9", "cafe\u0301".encode()])
def test_a_name_in_latin_1_or_with_a_loose_accent_is_found(tmp_path, door, spelled):
    name = os.fsdecode(spelled)
    (tmp_path / name).mkdir()
    (tmp_path / name / f"{name}.wav").touch()
    found = door(frame(file=["café/café.wav", "b.wav"]))["file"][0]
    assert found == str(tmp_path / name / f"{name}.wav")


def test_a_column_is_found_by_the_name_that_the_user_gave_it():
    table = load(frame("speaker", speaker_id="x"))
    assert column(table, "Speaker_ID") == "speaker"
    with pytest.raises(InputError, match="no column 'site'; choose from id"):
        column(table, "site")


def test_recordings_need_no_labels_and_may_repeat():
    table = pd.DataFrame({"path": "gone.wav", "end": ["0:02", "0:02"], "chan": "R", "n": [1, 2]})
    found = recordings_of(table.set_index("path"))
    assert found.values.tolist() == [["gone.wav", NAN, 2, 2, n] for n in (1, 2)]
    loaded = load(frame(start=[1, None]))
    assert_frame_equal(recordings_of(loaded), loaded, check_like=True)
