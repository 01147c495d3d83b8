"""Each reader, on a small corpus generated in its makers' layout."""

import json

import pytest

from emohelp.audio import RATE
from emohelp.audio.files import read
from emohelp.corpora import CORPORA, load
from emohelp.corpora.readers import lego as lego_reader
from emohelp.errors import InputError


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="latin-1")


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


@pytest.fixture
def emodb(data, record, publish):
    root = data / "emodb"
    record(root / "wav" / "03a01Wa.wav")
    record(root / "wav" / "08b02Ab.wav")
    write(root / "erkennung.txt", "Satz\terkannt\n03a01Wa.wav\t90,00\xa0\n08b02Ab.wav\t85,00\xa0\n")
    write(root / "silb" / "03a01Wa.silb", "0.1\tfür\n0.2\t(\n0.3\tla\n0.3\tla\n0.4\t.\n")
    write(root / "silb" / "08b02Ab.silb", "")
    write(root / "labsilb" / "08b02Ab.labsilb", "type 0\n#\n 0.1 -1 da\t0.5\n 0.3 -1 .\t\n")
    publish("emodb", root)
    return root


def test_emodb_skips_pauses_and_repeats_and_falls_back_on_labsilb(emodb):
    assert rows(load("emodb"), "speaker", "emotion", "sex", "text", "listeners", "syllables") == [
        ("emodb/03", "anger", "male", "a01", 0.9, ((0.1, 0.2), (0.3, 0.4))),
        ("emodb/08", "fear", "female", "b02", 0.85, ((0.1, 0.3),)),
    ]


def test_emodb_with_no_syllable_labels_loads_without_them(emodb):
    for labels in [*emodb.glob("silb/*"), *emodb.glob("labsilb/*")]:
        labels.unlink()
    assert list(load("emodb"))[-2:] == ["listeners", "sentence"]


def test_emodb_that_has_lost_some_syllable_labels_is_refused(emodb):
    (emodb / "silb" / "03a01Wa.silb").unlink()
    with pytest.raises(InputError, match="syllable labels are missing: 03a01Wa.silb"):
        load("emodb")


def test_emotale_leaves_out_children_and_counts_votes(data, record, publish):
    root = data / "emotale"
    votes = {"EN_001_A_1.wav": "A,A,H", "DK_001_B_1.wav": "B,B,B", "EN_008_A_1.wav": "A,A,A"}
    for name in votes:
        record(root / "wav" / name)
    lines = "".join(f"{name},{heard},{name[7]},4,4.5,5,1,2,\n" for name, heard in votes.items())
    header = "file,a1_cat,a2_cat,a3_cat,gt_emotion,a1_A,a2_A,a3_A,a1_V,a2_V,a3_V\n"
    write(root / "annotations.csv", header + lines)
    write(root / "speaker_info.csv", "speaker,gender,age\n001,F,22\n008,F,12\n")
    publish("emotale-en", root)
    columns = "speaker", "emotion", "language", "listeners"
    assert rows(load("emotale-en"), *columns) == [("emotale/001", "anger", "English", 0.667)]
    assert rows(load("emotale-da"), *columns) == [("emotale/001", "boredom", "Danish", 1)]
    rated = load("emotale-da", target="valence")
    assert rows(rated, "sentence", "arousal", "arousal_3", "valence") == [("1", 4.5, 5, 1.5)]
    assert "arousal" not in CORPORA["emotale-da"].facts()


def test_banglaser_leaves_out_its_unusable_and_repeated_files(data, record, publish):
    for stem in ("01-01-04-02-03-01-15", "03-01-05-01-01-03-03", "03-01-01-01-01-03-17"):
        record(data / "banglaser" / f"{stem}.wav")
    record(data / "banglaser" / "03-01-03-02-02-01-34.wav")
    publish("banglaser", data / "banglaser")
    assert rows(load("banglaser"), "speaker", "emotion", "sex", "sentence") == [
        ("banglaser/15", "surprise", "male", "03"),
        ("banglaser/34", "anger", "female", "02"),
    ]


def test_cremad_counts_votes_on_the_voice_and_drops_the_silent_file(data, record, publish):
    root = data / "cremad"
    record(root / "AudioWAV" / "1001_DFA_ANG_XX.wav")
    write(root / "VideoDemographics.csv", "ActorID,Sex\n1001,Male\n1076,Female\n")
    write(
        root / "processedResults" / "tabulatedVotes.csv",
        ",A,S,fileName,numResponses\n100001,2,6,1001_DFA_ANG_XX,8\n"
        "100002,0,8,1076_MTI_SAD_XX,8\n200001,8,0,1001_DFA_ANG_XX,8\n",
    )
    publish("cremad", root)
    assert rows(load("cremad-full"), "emotion", "text", "listeners") == [("anger", "DFA", 0.25)]


def test_shemo_takes_its_words_from_the_copy_and_not_from_the_table(data, publish):
    turn = {"speaker_id": "F01", "gender": "female", "emotion": "angry", "transcript": "سلام"}
    listing = data / "shemo" / "shemo.json"
    write(listing, json.dumps({"F01A01": turn, "F01A02": turn}))
    publish("shemo", listing.parent)
    assert "سلام" not in CORPORA["shemo"].table_path.read_text(encoding="utf-8")
    assert rows(load("shemo"), "file", "emotion", "text") == [("", "anger", "سلام")] * 2

    write(listing, json.dumps({"F01A01": turn}))
    with pytest.raises(InputError, match="turns are missing: F01A02"):
        load("shemo")
    write(listing, "<html>")
    with pytest.raises(InputError, match="not in the makers' format"):
        load("shemo")


@pytest.fixture
def ldc(data, record):
    root = data / "ldc"
    for speaker in ("cc", "cl", "gg", "jg", "mf", "mk", "mm", "zz"):
        record(root / "speech" / f"{speaker}_001.sph", 3, 22_050, 2, format="NIST")
        write(
            root / "transcr" / f"{speaker}_001.txt",
            "0.00 0.10 A: [MISC] well, now\n\n"
            "0.10 0.20 A: happy,Emotion category happy\n"
            "0.20 0.30 A: happy,(coughs)\n"
            "0.50 1.25 A: hot anger,May first\n"
            "1.30 1.90 A: cold anger,two thousand, one\n"
            "2.00 2.90 A: happy,June ninth\n",
        )
    return root


def test_ldc_gives_spans_of_seven_speakers(ldc):
    table = load("ldc")
    assert len(table) == table["id"].nunique() == 7 * 3
    assert rows(table[:3], "speaker", "start", "end", "emotion", "text") == [
        ("ldc/cc", 0.5, 1.25, "anger", "May first"),
        ("ldc/cc", 1.3, 1.9, "cold anger", "two thousand, one"),
        ("ldc/cc", 2.0, 2.9, "happiness", "June ninth"),
    ]
    assert len(read(table["file"][0], start=0.5, end=1.25)) == pytest.approx(0.75 * RATE, abs=2)


@pytest.mark.parametrize(
    ("lost", "message"),
    [
        ("speech/gg*", "recordings are missing: gg_001"),
        ("transcr/gg*", "transcripts are missing: gg_001"),
        ("*/gg*", "speakers are missing: gg"),
    ],
)
def test_ldc_with_files_missing_is_refused(ldc, lost, message):
    for path in list(ldc.glob(lost)):
        path.unlink()
    with pytest.raises(InputError, match=message):
        load("ldc")


def test_ldc_with_a_cut_session_is_refused(ldc, record):
    record(ldc / "speech" / "mk_001.sph", 2, format="NIST")
    with pytest.raises(InputError, match="end before their last utterance: mk_001.sph"):
        load("ldc")


@pytest.fixture
def lego(data, record):
    root = data / "lego" / "LEGOv2"
    turns = [
        ("1", r'"café; \"now\""', '"1/a.wav"', '"veryAngry"'),
        ("1", r"\N", '"1/b.wav"', '"neutral"'),
        ("1", '"hm"', '"1/c.wav"', '"garbage"'),
        ("1", '"hm"', '"1/d.wav"', r"\N"),
        ("2", '"yes"', r"\N", '"angry"'),
        ("2", '"NO"', '"2/a.wav"', '"slightlyAngry"'),
    ]
    lines = []
    for call, words, path, emotion in turns:
        cells = [call, '"Say; where"', words, *[r"\N"] * 51, path, emotion, *["0"] * 4]
        lines.append(";".join(cells) + "\n")
        if path != r"\N":
            record(root / "audio" / path.strip('"'), rate=8000)
    write(root / "corpus" / "csv" / "interactions.csv", "".join(lines))
    return root


def test_lego_pools_anger_drops_garbage_and_groups_by_call(lego):
    assert rows(load("lego"), "id", "speaker", "emotion", "text", "file") == [
        ("1_0", "lego/1", "anger", 'café; "now"', str(lego / "audio/1/a.wav")),
        ("1_1", "lego/1", "neutral", "", str(lego / "audio/1/b.wav")),
        ("2_1", "lego/2", "anger", "NO", str(lego / "audio/2/a.wav")),
    ]


def test_lego_lacking_audio_is_refused_unless_the_published_count_is_met(lego, monkeypatch):
    (lego / "audio/1/b.wav").unlink()
    with pytest.raises(InputError, match="recordings are missing: 1/b.wav"):
        load("lego")
    monkeypatch.setattr(lego_reader, "_TURNS", 2)
    assert load("lego")["id"].tolist() == ["1_0", "2_1"]
