"""Manifests as people save them."""

from pathlib import Path

import pandas as pd
import pytest

from emohelp.corpora import COLUMNS, load
from emohelp.errors import InputError

CLEAN = """file,speaker,emotion,start,end,sex
my clips/é.wav,03,anger,0.25,1.5,female
my clips/b.wav,3,fed up,,,male
"""


@pytest.fixture
def save(tmp_path):
    (tmp_path / "my clips").mkdir()
    (tmp_path / "my clips" / "é.wav").touch()
    (tmp_path / "my clips" / "b.wav").touch()

    def write(text, encoding="utf-8"):
        (tmp_path / "calls.csv").write_bytes(text.encode(encoding))
        return tmp_path / "calls.csv"

    return write


def test_a_clean_manifest(save, tmp_path, monkeypatch):
    save(CLEAN)
    monkeypatch.chdir(tmp_path / "my clips")
    first, second = (row.dropna().to_dict() for _, row in load("../calls.csv").iterrows())
    assert first == {
        "id": "calls-1",
        "corpus": "calls",
        "file": str(tmp_path / "my clips" / "é.wav"),
        "start": 0.25,
        "end": 1.5,
        "speaker": "03",
        "emotion": "anger",
        "language": "",
        "sex": "female",
        "text": "",
    }
    assert (second["speaker"], second["emotion"]) == ("3", "fed up")
    assert "start" not in second


VARIANTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.25;1.5", "0,25;1,5"),
    "quoted decimal commas": CLEAN.replace("0.25", '"0,25"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "case": CLEAN.replace("emotion", "EMOTION").replace("anger", "Angry").replace("female", "F"),
    "spaces": CLEAN.replace(",", " , ").replace("anger", '"anger"'),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "extra columns": "".join(f"x,{line},\n" for line in CLEAN.splitlines()),
    "a cell of two lines": CLEAN.replace("sex", "sex,note").replace("female", 'female,"a\nb"'),
    "backslashes": CLEAN.replace("/", "\\"),
    "title": "Emotion, spring study\n\n" + CLEAN,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_equals_the_clean_file(save, variant):
    pd.testing.assert_frame_equal(load(save(CLEAN)), load(save(VARIANTS[variant]))[COLUMNS])


@pytest.mark.parametrize(("column", "cell"), [("", ""), ("file,", ",")])
def test_text_needs_no_audio_and_stays_text(save, column, cell):
    table = load(save(f"{column}speaker,emotion,text\n{cell}NA,sad,null\n{cell}1.0,sad,\n"))
    assert table[["file", "speaker", "text"]].values.tolist() == [
        ["", "NA", "null"],
        ["", "1.0", ""],
    ]


FAULTS = {
    "row 3: there is no file .*c.wav": CLEAN.replace("b.wav", "c.wav"),
    "row 4: its speaker is empty": "Title\n" + CLEAN.replace(",3,", ",,"),
    "row 2: its emotion is empty": CLEAN.replace("anger", " "),
    "row 3: its file is empty": CLEAN.replace("my clips/b.wav", ""),
    "row 2: its start, '0:75', is not a time": CLEAN.replace("0.25", "0:75"),
    "row 2: its start, '-1', is not a time": CLEAN.replace("0.25", "-1"),
    "row 2: its end, 'inf', is not a time": CLEAN.replace("1.5", "inf"),
    "row 2: its end, 0.1, is not after its start": CLEAN.replace("1.5", "0.1"),
    "row 2 has more cells than the header": CLEAN.replace("0.25", "0,25"),
    "row 2: a double quote is unmatched": CLEAN.replace("female", '"female'),
    "missing column speaker; .*file,who": CLEAN.replace("speaker", "who"),
    "missing column file": CLEAN.replace("file", "where"),
    "the column emotion stands twice": CLEAN.replace("sex", "Emotion"),
    "there are no rows": CLEAN.splitlines()[0],
    "the file is empty": "",
    "(?s)row 2: .*row 6: .*and 3 more rows": "file,speaker,emotion\n" + "c.wav,1,sad\n" * 8,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_with_its_manifest_and_row(save, message):
    path = save(FAULTS[message])
    with pytest.raises(InputError, match=message) as fault:
        load(path)
    assert str(fault.value).startswith(f"{path}: ")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_gets_the_cure(save, encoding):
    with pytest.raises(InputError, match="not UTF-8.*save it as 'CSV UTF-8'"):
        load(save(CLEAN, encoding))


@pytest.mark.parametrize(("name", "cause"), [("gone.csv", "No such file"), ("", "is a folder")])
def test_a_wrong_path_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        load(Path(tmp_path, name))


def test_the_demo_does_not_replace_a_manifest(save, monkeypatch):
    monkeypatch.setenv("EMOHELP_DEMO", "1")
    assert load(save(CLEAN), "angry")["speaker"].tolist() == ["03"]
