"""The pitch tracker neither jumps to a strong harmonic nor flattens a real leap."""

import numpy as np
import pytest

from emohelp.audio import files, speech
from emohelp.audio.distortions import distort
from emohelp.prosody import pitch
from tests.benchmarks.pitch import errors
from tests.prosody.test_descriptors import vowel


def heard(parts, recipe=""):
    return pitch.track(distort(np.concatenate(parts).astype(np.float32), recipe), 16_000)[0]


@pytest.mark.parametrize("recipe", ["", "telephone"])
@pytest.mark.parametrize(("name", "semitones"), [("03a01Wa", 12.5), ("03a01Nc", 11.7)])
def test_the_range_of_a_turn_is_praats_on_either_channel(emodb_files, name, semitones, recipe):
    samples = speech.trim(files.read(emodb_files[0].with_stem(name)))[0]
    assert np.ptp(pitch.semitones(heard([samples], recipe))) == pytest.approx(semitones, abs=1)


@pytest.mark.parametrize("name", ["emodb", "nemo"])
def test_gross_errors_against_praat_are_few(corpus, name):
    found = errors(corpus(name).file.sample(30, random_state=2)).xs("guarded", level="tracker")
    assert found.gross["wide-band"] < 3.5
    assert found.gross["telephone"] < 6
    assert (found["range too wide"] <= 25).all()


@pytest.mark.parametrize("recipe", ["", "telephone"])
@pytest.mark.parametrize(("usual", "leap"), [(110, 240), (200, 480), (120, 360), (240, 120)])
def test_a_real_leap_is_kept(usual, leap, recipe):
    parts = [vowel(16_000, usual, seconds=1), np.zeros(1600), vowel(16_000, leap, seconds=0.3)]
    np.testing.assert_allclose(heard(parts, recipe)[115:135], leap, rtol=0.01)


def test_a_ringing_harmonic_is_not_the_pitch():
    time = np.arange(4800) / 16_000
    ringing = sum(np.sin(2 * np.pi * 130 * k * time) * (1 if k == 3 else 0.02) for k in range(1, 6))
    parts = [vowel(16_000, 130, seconds=1), np.zeros(1600), 0.05 * ringing]
    np.testing.assert_allclose(heard(parts)[115:135], 130, rtol=0.01)
