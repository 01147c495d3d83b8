import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from emohelp.prosody import statistics
from emohelp.prosody.descriptors import describe
from emohelp.prosody.statistics import acoustic_vector, feature_groups, feature_names

RATE = 16_000


def named(samples):
    return dict(zip(feature_names(), acoustic_vector(samples, RATE), strict=True))


@pytest.fixture(scope="module")
def turn():
    """One second of a buzz that grows louder and rises by an octave, 0.5 s of hiss, 0.5 s mute."""
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * np.cumsum(100 * 2**time) / RATE
    buzz = 0.02 * 4**time * sum(np.sin(k * phase) / k for k in range(1, 20))
    hiss = np.random.default_rng(0).normal(0, 0.01, RATE // 2)
    return np.concatenate([buzz, hiss, 0 * hiss])


def test_every_feature_has_its_own_name_and_a_group(turn):
    vector = acoustic_vector(turn, RATE)
    groups = dict(zip(feature_names(), feature_groups(), strict=True))
    assert vector.dtype == np.float32
    assert vector.shape == (len(groups),)
    examples = ["pitch_dct1", "loudness_max", "mfcc15_delta2_std", "flux_voiced_to_silent"]
    examples += ["bandwidth5_mean", "intensity_range", "correlation_pitch_intensity"]
    seven = ["pitch", "loudness", "mfcc", "spectral", "formants", "intensity", "other"]
    assert [groups[name] for name in examples] == seven
    assert set(groups.values()) == set(seven)


def test_features_of_a_known_turn(turn):
    found = named(turn)
    assert found["pitch_voiced_mean"] == pytest.approx(6, abs=0.2)
    assert found["pitch_voiced_range"] == pytest.approx(12, abs=0.4)
    assert found["correlation_pitch_intensity"] > 0.97
    assert found["intensity_unvoiced_mean"] == pytest.approx(-40, abs=0.5)
    assert found["voiced_share"] == pytest.approx(0.5, abs=0.02)
    assert found["silent_mean_seconds"] == pytest.approx(0.5, abs=0.02)
    assert found["unvoiced_runs_per_second"] == pytest.approx(0.5)
    assert found["frames_voiced_to_unvoiced"] == pytest.approx((2 - 1) / (2 + 1), abs=0.02)
    rising = named(turn[:RATE])
    assert rising["pitch_slope"] == pytest.approx(12, abs=0.1)
    assert rising["pitch_delta_median"] == pytest.approx(0.12, abs=0.01)
    assert rising["pitch_dct1"] == pytest.approx(-12 * 4 / np.pi**2, abs=0.05)


def test_names_say_what_the_values_are(turn):
    found, contour = named(turn), describe(turn, RATE)
    voiced, unvoiced = contour["voiced"], contour["unvoiced"]
    q = contour["zcr"][voiced].mean() / contour["zcr"][unvoiced].mean()
    kernel = np.array([2, 1, 0, -1, -2]) / 10
    twice = contour["mfcc3"]
    for _ in range(2):
        twice = np.convolve(np.pad(twice, 2, "edge"), kernel, "valid")
    expected = {
        "formant2_voiced_p90": np.percentile(contour["formant2"][voiced], 90),
        "centroid_unvoiced_std": contour["centroid"][unvoiced].std(),
        "mfcc3_delta2_min": twice.min(),
        "zcr_voiced_to_unvoiced": (q - 1) / (q + 1),
        "hnr_voiced_to_unvoiced": contour["hnr"][voiced].mean() - contour["hnr"][unvoiced].mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-4)


def test_a_turn_without_a_pause_is_described_by_its_quietest_frames(turn):
    found, level = named(turn[:RATE]), describe(turn[:RATE], RATE)["intensity"]
    assert found["silent_share"] == 0
    assert found["intensity_silent_mean"] == pytest.approx(np.sort(level)[:5].mean())


@pytest.mark.parametrize("length", [2, 11, 238])
def test_statistics_are_scipys(length):
    x = np.random.default_rng(0).gamma(2, size=(4, length))
    expected = [x.mean(1), x.std(1), stats.skew(x, 1), np.log(stats.kurtosis(x, 1, fisher=False))]
    expected += [*np.percentile(x, [0, 10, 50, 90, 100], axis=1), np.ptp(x, 1), stats.iqr(x, 1)]
    np.testing.assert_allclose(statistics.summarise(x).T, expected, atol=1e-9)


def test_a_constant_contour_has_no_shape():
    summary = statistics.summarise(np.full((1, 77), 0.1, np.float32))
    np.testing.assert_allclose(summary[0, 1:4], 0, atol=1e-9)


def test_cosine_coefficients_are_amplitudes():
    contour = 5 + 2 * np.cos(np.pi * 3 * (np.arange(8) + 0.5) / 8)
    expected = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0]
    np.testing.assert_allclose(
        statistics.cosine_coefficients(contour[None])[0], expected, atol=1e-9
    )


@pytest.mark.parametrize("rate", [8000, 16_000])
@pytest.mark.parametrize("seconds", [0.02, 0.2])
@pytest.mark.parametrize("kind", ["mute", "offset", "hiss", "click", "tone", "square"])
def test_odd_turns_give_finite_values_without_warnings(rate, seconds, kind):
    n = np.arange(round(rate * seconds))
    samples = {
        "mute": 0 * n,
        "offset": 0 * n + 0.5,
        "hiss": np.random.default_rng(0).normal(0, 0.05, len(n)),
        "click": n == 100,
        "tone": np.sin(n * np.pi / 20),
        "square": (-1.0) ** n,
    }[kind]
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        assert np.abs(acoustic_vector(samples, rate)).max() < 1e6


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(arrays(np.float32, st.integers(160, 2000), elements=st.floats(-1, 1, width=32)))
def test_any_signal_gives_finite_values(samples):
    assert np.isfinite(acoustic_vector(samples, 8000)).all()


def test_slow_libraries_are_not_imported():
    code = "import sys, emohelp.prosody.statistics, emohelp.learning.ranking; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy.signal", "scipy.interpolate", "sklearn", "pandas"} & set(loaded)
