import numpy as np
import pytest

from emohelp.prosody.descriptors import describe
from emohelp.voice.quality import quality_contours
from emohelp.voice.shape import RHYTHM_EDGES, shapes

TIME = np.arange(16000) / 16000


def measured(samples):
    contours = quality_contours(samples.astype(np.float32), describe(samples, 16000))
    return {name: np.median(values) for name, values in contours.items()}


def test_harmonic_differences_and_breathiness_on_a_known_voice():
    voice = sum(np.sin(2 * np.pi * 187.5 * k * TIME) / k for k in range(1, 30)) / 10
    clear = measured(voice)
    breathy = measured(voice + np.random.default_rng(0).normal(0, 0.05, 16000))
    assert (clear["h1_h2"], clear["h2_h4"]) == pytest.approx((np.log(4), np.log(4)), abs=0.05)
    assert clear["cepstral_peak"] > 2 * breathy["cepstral_peak"]
    assert clear["flatness"] < breathy["flatness"] and clear["entropy"] < breathy["entropy"]


def test_shapes_of_a_ramp_and_of_a_tremor():
    ramp, tremor = shapes(np.array([np.arange(100.0), np.sin(2 * np.pi * 5.5 * TIME[::160])])).T
    assert ramp[:5] == pytest.approx([-40, -20, 0, 20, 40])
    assert (ramp[10], ramp[13], ramp[14]) == (1, 0.99, 0)
    assert RHYTHM_EDGES[tremor[-10:].argmax()] == 4.5
