import json
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from emohelp import InputError, evaluate, make_system, train
from emohelp.evaluation.folds import make_folds
from emohelp.evaluation.tables import anger_task

SPEAKERS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=30)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(SPEAKERS, SPEAKERS, st.sampled_from([None, 2, 3]))
def test_each_row_is_tested_once_and_no_speaker_is_on_both_sides(known, tested, count):
    folds = make_folds(pd.DataFrame({"speaker": known}), pd.DataFrame({"speaker": tested}), count)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(tested)))
    for rows, test in folds:
        held_out = {tested[row] for row in test}
        assert rows.tolist() == [row for row, name in enumerate(known) if name not in held_out]


@pytest.mark.parametrize("name", ["gist", "prosody", "salience", "fusion", "light"])
def test_nothing_of_a_test_speaker_reaches_their_model(synthetic, name):
    """One utterance's answer is the same whatever else its speaker said, under whatever labels."""
    others = synthetic.index[synthetic.speaker == synthetic.speaker[0]][1:]
    changed = synthetic.drop(others[:2]).assign(distortion="")
    changed.loc[others[2:], ["emotion", "text", "distortion"]] = "anger", "bazi bazi", "noise=5"
    before, after = (
        evaluate(t, system=name).predictions.filter(regex="^p_") for t in (synthetic, changed)
    )
    np.testing.assert_allclose(before.iloc[0], after.iloc[0], atol=1e-4)
    assert not np.allclose(before.iloc[-1], after.iloc[-1], atol=1e-4)


def test_adaptation_does_use_the_test_speakers_audio(synthetic):
    fewer = synthetic.drop(synthetic.index[synthetic.speaker == synthetic.speaker[0]][-3:])
    before, after = (
        evaluate(t, adapt="speaker").predictions.p_anger[0] for t in (synthetic, fewer)
    )
    assert before != pytest.approx(after, abs=1e-3)


def test_the_anger_task_is_40_to_60(corpus):
    counts = anger_task(corpus("emodb")).emotion.value_counts()
    assert counts.to_dict() == {"non-anger": 190, "anger": 127}


def test_fixed_sentences_give_words_no_more_than_chance(corpus):
    result = evaluate(anger_task(corpus("emodb")), system="salience", folds=10)
    assert result.score("uar") < 0.55


@pytest.mark.parametrize("work", [evaluate, train])
def test_hopeless_data_is_refused_before_training(synthetic, tmp_path, work):
    first = synthetic.speaker == synthetic.speaker[0]
    with pytest.raises(InputError, match="single speaker"):
        work(synthetic[first])
    with pytest.raises(InputError, match="'anger' comes from only one speaker"):
        work(synthetic[first | (synthetic.emotion != "anger")])
    soundfile.write(tmp_path / "twin.flac", soundfile.read(synthetic.file[0])[0], 16000)
    with pytest.raises(InputError, match=r"(?s)identical audio.*twin\.flac"):
        work(synthetic.assign(file=[*synthetic.file[:-1], str(tmp_path / "twin.flac")]))


def test_an_evaluation_names_every_bad_file_and_drops_none(synthetic, tmp_path):
    bad = [tmp_path / "empty.wav", tmp_path / "silent.wav"]
    bad[0].touch()
    soundfile.write(bad[1], np.zeros(16000), 16000)
    with pytest.raises(InputError, match=r"(?s)empty\.wav.*silent\.wav: no speech"):
        evaluate(synthetic.assign(file=[*map(str, bad), *synthetic.file[2:]]))


def test_a_test_class_that_training_lacks_suggests_the_shared_ones(synthetic):
    with pytest.raises(InputError, match="--classes anger,neutral"):
        evaluate(synthetic[synthetic.emotion != "sadness"], test=synthetic)


def test_a_changed_file_or_label_is_never_answered_from_the_cache(synthetic, tmp_path):
    table = synthetic.assign(file=[shutil.copy(file, tmp_path) for file in synthetic.file])
    first = evaluate(table).predictions.p_anger
    soundfile.write(table.file[0], soundfile.read(table.file[0])[0][::-1], 16000)
    second = evaluate(table).predictions.p_anger
    third = evaluate(table.assign(emotion=np.roll(table.emotion, 1))).predictions.p_anger
    assert first[0] != second[0] != third[0]


def test_a_long_utterance_among_short_ones(synthetic, tmp_path):
    long = np.resize(soundfile.read(synthetic.file[0])[0], 60 * 16000)
    soundfile.write(tmp_path / "long.wav", long, 16000)
    table = synthetic.assign(file=[str(tmp_path / "long.wav"), *synthetic.file[1:]])
    for system in ("light", make_system("gist", hidden=[16])):
        result = evaluate(table, system=system)
        assert len(result.predictions) == 24 and result.score() > 0.6


def test_the_command_prints_a_table_or_json_and_saves_a_figure(command, manifest, tmp_path):
    status, output, _ = command("evaluate", manifest, "--json", "--classes", "angry,non-anger")
    summary = json.loads(output)
    assert (status, summary["n"], summary["classes"]) == (0, 24, ["anger", "non-anger"])
    assert summary["accuracy"] == np.trace(summary["confusion"]) / 24 > 0.7
    _, output, _ = command("evaluate", manifest, "--figure", tmp_path / "c.png")
    assert "24 utterances of 4 unseen speakers" in output and "sadness" in output
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
