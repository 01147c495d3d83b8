import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emohelp.audio import RATE, detector, files, speech
from tests.audio import sounds


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def voice(synthetic):
    return files.read(synthetic.file[0])


@pytest.fixture(scope="module")
def unseen(corpus):
    """Actors that the detector was not trained on."""
    return [files.read(file) for name in ("ravdess", "nemo") for file in corpus(name).file[::23]]


def share_found(recordings):
    return np.mean([bool(speech.stretches(samples)) for samples in recordings])


def ends(samples):
    return np.ravel(speech.stretches(samples) or [np.inf])[[0, -1]]


def test_every_clip_of_emodb_is_found_where_its_labels_put_it(corpus):
    table = corpus("emodb")
    found = np.array([ends(files.read(file)) for file in table.file])
    labelled = np.array([(spans[0][0], spans[-1][1]) for spans in table.syllables])
    assert np.isfinite(found).all()
    assert np.mean(np.abs(found - labelled) < 0.15) > 0.95


def test_unseen_actors_are_found_and_mostly_so_in_noise_as_loud(unseen, rng):
    assert share_found(unseen) == 1
    assert share_found(sounds.in_noise(rng, clip, 0) for clip in unseen) > 0.85


def test_words_recorded_in_the_field_are_told_from_their_background(emodb_files):
    field = emodb_files[0].parents[3] / "field"
    if not field.is_dir():
        pytest.skip("the field recordings are not beside the corpora")
    assert share_found(map(files.read, files.find_audio([field / "words"]))) >= 0.93
    assert share_found(map(files.read, files.find_audio([field / "background"]))) <= 0.08


@pytest.mark.parametrize(
    "make",
    [sounds.beep, sounds.keypad, sounds.ringing, sounds.room_noise, sounds.slam, sounds.tune],
)
def test_other_sounds_are_not_speech(make, rng):
    assert share_found(make(rng) for _ in range(20)) == 0


@pytest.mark.parametrize(
    "samples", [np.zeros(0), np.zeros(RATE), np.ones(RATE), np.eye(1, RATE, 99)[0]]
)
def test_silence_and_a_click_give_nothing(samples):
    assert speech.stretches(samples) == []
    assert len(speech.trim(samples)[0]) == 0


@pytest.mark.parametrize("before", [True, False])
@pytest.mark.parametrize("make", [sounds.beep, sounds.slam, sounds.tune, sounds.room_noise])
def test_a_sound_beside_the_speech_does_not_move_it(unseen, make, before, rng):
    shifts = []
    for clip in unseen:
        sound = make(rng) * clip.std()
        joined = np.concatenate([sound, clip] if before else [clip, sound])
        shifts.append(np.abs(ends(joined) - before * len(sound) / RATE - ends(clip)).max())
    assert np.mean(np.less(shifts, 0.051)) > 0.85


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.floats(1e-3, 10), st.floats(-0.5, 0.5), st.integers(0, 50000), st.integers(0, 50000))
def test_trimming_undoes_gain_offset_and_padding(voice, gain, offset, before, after):
    plain, start = speech.trim(voice)
    padded, later = speech.trim(np.pad(gain * (voice + offset), (before, after)))
    np.testing.assert_allclose(padded, plain, atol=1e-4)
    assert later - start == pytest.approx(before / RATE)


def test_padding_is_known_under_an_offset(voice, rng):
    noisy = sounds.in_noise(rng, voice, 15)
    np.testing.assert_allclose(ends(np.pad(noisy, 12345) + 0.1) - 12345 / RATE, ends(noisy))


def test_stretches_lie_where_the_speech_was_put(voice, rng):
    spoken = speech.trim(voice)[0]
    recording = rng.normal(0, 3e-4, 45 * RATE).astype(np.float32)
    starts = [1, 6, 19.5, 39.7]  # the last two straddle the detector's blocks
    for start, gain in zip(starts, [1, 10, 0.5, 1], strict=True):
        recording[round(start * RATE) :][: len(spoken)] += gain * spoken
    expected = [(start, start + len(spoken) / RATE) for start in starts]
    np.testing.assert_allclose(speech.stretches(recording), expected, atol=0.1)


@pytest.mark.parametrize(("pause", "count"), [(0.4, 1), (1.0, 2)])
def test_only_a_long_pause_parts_two_stretches(voice, pause, count):
    spoken = speech.trim(voice)[0]
    twice = np.concatenate([spoken, np.zeros(round(pause * RATE), np.float32), spoken])
    assert len(speech.stretches(twice)) == count


def test_long_speech_is_cut_in_its_pauses_and_none_is_lost(voice):
    spoken = speech.trim(voice)[0]
    turn = np.pad(spoken, (0, RATE // 4))
    found = np.array(speech.stretches(np.tile(turn, 40)))
    assert np.diff(found).max() <= speech.MAX_SECONDS and (np.diff(found.ravel()) >= 0).all()
    turns = (np.diff(found) + 0.25) * RATE / len(turn)
    np.testing.assert_allclose(turns, turns.round(), atol=0.05)
    assert turns.round().sum() == 40


def test_a_short_word_is_widened_within_its_recording(unseen):
    lengths = []
    for clip in unseen:
        peak = max(int(np.argmax(clip)), 1200)
        word = np.pad(clip[peak - 1200 : peak + 1200], (0, 1000))
        for start, end in speech.stretches(word):
            assert 0 <= start < end <= len(word) / RATE
            lengths.append(len(speech.cut(word, start, end)))
    assert set(lengths) == {speech.MIN_SECONDS * RATE}


def test_the_level_is_set_by_the_speech_alone(voice, rng):
    gap = np.zeros(RATE, np.float32)
    recording = np.concatenate([voice, gap, sounds.beep(rng), gap, voice])
    alone = speech.cut(voice, *speech.stretches(voice)[0])
    assert alone.std() == pytest.approx(speech.LEVEL, rel=0.02) and abs(alone.mean()) < 1e-6
    np.testing.assert_allclose(speech.trim(recording)[0][: len(alone)], alone, atol=1e-3)


def test_memory_is_far_less_than_the_recording(voice):
    recording = np.tile(voice, 800)
    tracemalloc.start()
    found = speech.stretches(recording)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found and peak < recording.nbytes / 2


def test_blocks_leave_no_seam(unseen, monkeypatch):
    recording = np.concatenate(unseen[:10])
    whole = detector.scores(recording)
    monkeypatch.setattr(detector, "_BLOCK", 300)
    np.testing.assert_allclose(detector.scores(recording)[100:-100], whole[100:-100], atol=0.1)


def test_detection_needs_only_numpy():
    code = (
        "import sys, numpy; from emohelp.audio import speech; speech.stretches(numpy.ones(9000));"
        "print(*{'torch', 'numba', 'scipy', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
