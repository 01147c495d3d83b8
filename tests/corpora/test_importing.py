"""From a folder to a manifest."""

import os
from pathlib import Path

import pytest
from parselmouth import TextGrid
from parselmouth.praat import call
from pympi import Eaf

from emohelp.corpora import load
from emohelp.corpora.importing import manifest
from emohelp.corpora.patterns import Pattern
from emohelp.errors import InputError

PATTERN = "{emotion}/{}-{speaker}.wav"


@pytest.fixture(autouse=True)
def here(data, monkeypatch):
    monkeypatch.chdir(data)


def touch(*names):
    for name in names:
        Path("clips", name).parent.mkdir(parents=True, exist_ok=True)
        Path("clips", name).touch()


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("pattern", "path", "columns"),
    [
        (PATTERN, "Sad/s5-02-01-07.WAV", {"emotion": "Sad", "speaker": "07"}),
        ("{speaker}_{}.wav", "SM1_F2_A03.wav", {"speaker": "SM1"}),
        ("{speaker:2}{:3}{emotion:1}{}.wav", "03a01Wa.wav", {"speaker": "03", "emotion": "W"}),
        (r"{speaker}\{speaker}_{take}.wav", "a_b/a_b_1.wav", {"speaker": "a_b", "take": "1"}),
        ("(x) {speaker}.{}", "(x) ann.flac", {"speaker": "ann"}),
    ],
)
def test_a_pattern_reads_a_path(pattern, path, columns):
    assert Pattern(pattern).read(path) == columns


@pytest.mark.parametrize(
    ("pattern", "path", "reason"),
    [
        (PATTERN, "old/Sad/s5-07.wav", "does not match"),
        (PATTERN, "Sad/s5-07 (1).wav", "named like a copy"),
        ("{speaker}_{emotion}.wav", "ann_fed_up.wav", "could be 'ann' or 'ann_fed'"),
        ("{}_{speaker}_{}.wav", "a_b_c_d.wav", "could be 'b' or 'c'"),
        ("{speaker}/{speaker}.wav", "ann/ben.wav", "does not match"),
        ("*/{speaker.wav", "", "invalid pattern"),
    ],
)
def test_a_pattern_does_not_guess(pattern, path, reason):
    with pytest.raises(ValueError, match=reason):
        Pattern(pattern).read(path)


def test_a_folder_becomes_a_manifest_that_loads_from_anywhere(capsys):
    touch("01/a-01.wav", "02/b-02.wav", "02/stray.wav", "02/._b-02.wav", "notes.txt")
    rename = "01=anger,02=sad,speaker:02=ben,03=joy"
    table = manifest("clips", pattern=PATTERN, rename=rename, out="tables/labels.csv")
    assert Path("tables/labels.csv").read_text() == (
        "file,emotion,speaker\n../clips/01/a-01.wav,anger,01\n../clips/02/b-02.wav,sad,ben\n"
    )
    assert load(table)["file"].equals(load("tables/labels.csv")["file"])
    said = capsys.readouterr().err
    assert "Left out (1):\n  02/stray.wav: it does not match" in said
    assert "No emotion is '03'" in said


def test_the_command_shows_what_it_found(command):
    touch("W/a-01.wav", "T/b-02.wav", "stray.wav")
    renames = ["--rename", "W=anger", "--rename", "T=sadness"]
    status, out, err = command(
        "manifest", "clips", "--pattern", PATTERN, *renames, "--out", "m.csv"
    )
    assert status == 0 and "stray.wav" in err
    assert "2 rows" in out and "emotion, 2 values: anger, sadness" in out


def test_odd_names_are_safe_in_a_spreadsheet_and_come_back_whole():
    names = ["=sum/a-@ann.wav", os.fsdecode(b"f\xe2ch\xe9/b-ren\xe9.wav")]
    touch(*names)
    manifest("clips", pattern=PATTERN, out="clips/labels.csv")
    assert "'=sum/a-@ann.wav,'=sum,'@ann" in Path("clips/labels.csv").read_text(encoding="utf-8")
    table = load("clips/labels.csv")
    assert rows(table, "emotion", "speaker") == [("=sum", "@ann"), ("fâché", "rené")]
    assert table["file"].tolist() == [str(Path("clips", name).resolve()) for name in names]


def test_only_its_own_untouched_output_is_replaced():
    touch("sad/a-ann.wav")
    out = Path("labels.csv")
    manifest("clips", pattern="{emotion}/{speaker}.wav", out=out)
    manifest("clips", pattern=PATTERN, out=out)
    edited = out.read_text().replace(",sad,ann", ",bored,ann")
    assert "bored" in edited
    out.write_text(edited)
    with pytest.raises(InputError, match="not an unchanged manifest"):
        manifest("clips", pattern=PATTERN, out=out)
    assert out.read_text() == edited
    assert sorted(path.name for path in Path().iterdir()) == ["clips", "labels.csv"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pattern": "{speaker}.wav"}, "no recording gives a row\n  sad/a-ann.wav: it does not"),
        ({}, "give a --pattern"),
        ({"pattern": PATTERN, "rename": "sad"}, "OLD=NEW"),
        ({"pattern": PATTERN, "out": "clips/sad/a-ann.wav"}, "must end in .csv"),
    ],
)
def test_a_mistake_is_explained(options, cause):
    touch("sad/a-ann.wav")
    with pytest.raises(InputError, match=cause):
        manifest("clips", **options)


def test_a_table_that_is_not_ready_says_what_it_lacks(capsys):
    touch("sad/a.wav")
    assert len(manifest("clips", pattern="{emotion}/{}.wav")) == 1
    assert "missing column speaker" in capsys.readouterr().err


def praat(path, form="Save as text file", **tiers):
    """Praat itself writes the file, as UTF-16 if a label is not ASCII."""
    grid = TextGrid(0, 10, list(tiers), [])
    for number, labels in enumerate(tiers.values(), 1):
        for place, label in enumerate(labels, 1):
            call(grid, "Insert boundary", number, place * 6 / len(labels))
            call(grid, "Set interval text", number, place, label)
    call(grid, form, str(Path("clips", path).absolute()))


@pytest.mark.parametrize("form", ["Save as text file", "Save as short text file"])
def test_a_textgrid_gives_spans_and_its_other_tiers(form, capsys):
    touch("ann.wav", "ben.wav")
    words = ["non", "é", "", "", 'a "b"', ""]
    praat("ann.TextGrid", form, Emotion=["angry", "", "sad"], transcript=words)
    table = load(manifest("clips", pattern="{speaker}.wav"))
    assert rows(table, "start", "end", "speaker", "emotion", "text") == [
        (0, 2, "ann", "anger", "non é"),
        (4, 6, "ann", "sadness", 'a "b"'),
    ]
    assert "ben.wav: it has no file of labels" in capsys.readouterr().err


def test_tiers_are_chosen_by_the_user_and_may_be_speakers():
    touch("audio/talk.wav", "grids/empty")
    praat("grids/talk.TextGrid", ann=["sad", ""], ben=["", "joy"])
    with pytest.raises(InputError, match="has the tiers ann, ben; .*--tier"):
        manifest("clips")
    table = manifest("clips", tier="ann,ben")
    assert rows(table, "start", "speaker", "emotion") == [(0, "ann", "sad"), (3, "ben", "joy")]


def test_elan_gives_participants_and_dependent_tiers():
    touch("talk.wav", "talk.mp4")  # the video is the same talk, and gives no rows
    document = Eaf()
    document.add_linked_file("talk.wav", mimetype="audio/x-wav", time_origin=1000)
    document.add_linguistic_type("note", "Symbolic_Association", False)
    for who, start, words, label in [("ann", 500, "no", "angry"), ("ben", 3000, "oh", "sad")]:
        document.add_tier(f"text@{who}", part=who)
        document.add_annotation(f"text@{who}", start, start + 2000, words)
        document.add_tier(f"emotion@{who}", "note", f"text@{who}", part=who)
        document.add_ref_annotation(f"emotion@{who}", f"text@{who}", start + 1, label)
    document.to_file("clips/talk.eaf")
    assert rows(manifest("clips"), "start", "end", "speaker", "emotion", "text") == [
        (1.5, 3.5, "ann", "angry", "no"),
        (4, 6, "ben", "sad", "oh"),
    ]


def test_audacity_labels_are_read_and_a_damaged_file_is_listed(capsys):
    touch("ann.wav", "ben.wav")
    Path("clips/ann.txt").write_bytes(b"0,5\t1,5\tsad\r\n\\\t100\t900\r\n2.0\t3.0\tfed up\r\n")
    Path("clips/ben.eaf").write_text("<ANNOTATION_DOC")
    table = manifest("clips", pattern="{speaker}.wav")
    assert rows(table, "start", "end", "emotion") == [(0.5, 1.5, "sad"), (2, 3, "fed up")]
    assert "ben.wav: ben.eaf cannot be read" in capsys.readouterr().err
