import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emohelp.audio import files, speech
from emohelp.audio.distortions import distort, telephone
from emohelp.errors import InputError


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.floats(1e-3, 10), st.integers(0, 20000), st.integers(0, 20000))
def test_trimming_undoes_gain_and_padding(synthetic, gain, before, after):
    samples = files.read(synthetic.file[0])
    plain, start = speech.trim(samples)
    padded, later = speech.trim(np.pad(gain * samples, (before, after)))
    np.testing.assert_allclose(padded, plain, atol=1e-4)
    assert later - start == pytest.approx(before / 16000)


def test_segments_lie_where_the_speech_was_put(synthetic):
    samples = speech.trim(files.read(synthetic.file[0]))[0]
    recording = np.random.default_rng(0).normal(0, 3e-4, 160000).astype(np.float32)
    for start in (16000, 96000):
        recording[start : start + len(samples)] += samples
    expected = [(start, start + len(samples) / 16000) for start in (1, 6)]
    np.testing.assert_allclose(speech.segments(recording), expected, atol=0.1)


def test_the_telephone_passes_its_band_alone_in_255_levels():
    line = telephone(np.random.default_rng(0).normal(size=160000).astype(np.float32))
    power, hertz = np.abs(np.fft.rfft(line)) ** 2, np.fft.rfftfreq(len(line), 1 / 8000)
    inside = power[(hertz > 400) & (hertz < 3300)].mean()
    assert len(line) == 80000 and len(set(line)) <= 255
    assert max(power[hertz < 200].mean(), power[hertz > 3550].mean()) < inside / 1000


def test_noise_has_the_stated_ratio():
    tone = np.sin(np.arange(64000, dtype=np.float32))
    noise = distort(tone, "noise=12") - tone
    assert 10 * np.log10(tone.var() / noise.var()) == pytest.approx(12, abs=0.1)


def test_an_unknown_distortion_names_the_choices():
    with pytest.raises(InputError, match="telephone, noise=DB"):
        distort(np.ones(10), "phone")
