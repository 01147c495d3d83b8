"""Each fast path against a plain statement of its formula."""

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter, periodogram, savgol_filter

from emohelp.prosody import contours, formants, frames, pitch, spectrum


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def framed(rng):
    coloured = lfilter([1], [1, -1.2, 0.8], rng.normal(size=8000)).astype(np.float32)
    return frames.frame(coloured, 16_000, seconds=0.025)


@pytest.fixture
def power(framed):
    return spectrum.power_spectrum(framed, 512)


def test_frames_of_any_length_share_their_centres():
    ramp = np.arange(1650) + 0.5
    for seconds in (0.02, 0.025, 0.04):
        centres = frames.frame(ramp, 16_000, seconds=seconds).mean(axis=1)
        assert len(centres) == 10
        np.testing.assert_allclose(centres[2:-2], 160 * (np.arange(2, 8) + 0.5))


def test_power_spectrum_is_the_periodogram(framed, power):
    _, density = periodogram(framed.astype(float), 16_000, frames.hann(400), 512, detrend=False)
    np.testing.assert_allclose(power[:, 1:-1], density[:, 1:-1] * 31.25, rtol=1e-3, atol=1e-7)


def test_spectral_descriptors(power):
    hertz = np.fft.rfftfreq(512, 1 / 16_000)
    share = power / power.sum(axis=1, keepdims=True, dtype=float)
    np.testing.assert_allclose(spectrum.centroid(power), share @ hertz, rtol=1e-5)
    reached = (share.cumsum(axis=1) >= 0.95).argmax(axis=1)
    np.testing.assert_array_equal(spectrum.roll_off(power), hertz[reached])
    distance = np.linalg.norm(share[1:] ** 0.5 - share[:-1] ** 0.5, axis=1)
    np.testing.assert_allclose(spectrum.flux(power)[1:], distance, rtol=1e-5)


def test_mfcc(power):
    mel = 2595 * np.log10(1 + np.fft.rfftfreq(512, 1 / 16_000) / 700)
    edges = np.linspace(0, mel[-1], 34)
    filters = np.array([np.interp(mel, edges[k : k + 3], [0, 1, 0]) for k in range(32)])
    basis = np.cos(np.pi * np.outer(np.arange(16), np.arange(32) + 0.5) / 32)
    basis /= np.linalg.norm(basis, axis=1, keepdims=True)
    expected = 10 * np.log10(power @ filters.T) @ basis.T
    np.testing.assert_allclose(spectrum.mfcc(power), expected, atol=1e-3)


def test_periodicity_is_the_peak_of_the_sum_of_lagged_products():
    def normalised(x):
        return np.array([x[: 640 - lag] @ x[lag:] for lag in range(215)]) / (x @ x)

    window = frames.hann(640).astype(float)
    signal = np.sin(0.11 * np.arange(1600)) + 0.5 * np.sin(0.27 * np.arange(1600))
    expected = normalised(signal[560:1200] * window) / normalised(window)  # frame 5
    found = pitch.track(signal.astype(np.float32), 16_000)[1][5]
    assert found == pytest.approx(expected[27:].max(), abs=3e-3)


def test_levinson_solves_the_normal_equations(power):
    for r in np.fft.irfft(power.astype(float))[:, :11]:
        expected = -solve_toeplitz(r[:-1], r[1:])
        np.testing.assert_allclose(formants.levinson(r.copy()), [1, *expected], atol=1e-9)


def test_roots_are_numpys(rng):
    for spread in np.linspace(0.1, 5, 500):
        polynomial = formants.levinson(np.fft.irfft(np.exp(rng.normal(0, spread, 30)))[:11])
        roots = np.roots(polynomial)
        found = np.sort(formants.upper_roots(polynomial))
        np.testing.assert_allclose(found, np.sort(roots[roots.imag > 0]), atol=1e-7)


def test_gaps_are_filled_by_pchip(rng):
    values = rng.normal(size=200).cumsum()
    values[2:-2][rng.random(196) < 0.6] = np.nan
    known = np.flatnonzero(~np.isnan(values))
    expected = PchipInterpolator(known, values[known])(np.arange(200))
    np.testing.assert_allclose(contours.fill_gaps(values, 0.0), expected, atol=1e-12)


def test_gaps_at_the_ends_hold_the_nearest_value():
    filled = contours.fill_gaps(np.array([np.nan, 1, np.nan, 3, np.nan]), 0.0)
    assert filled.tolist() == [1, 1, 2, 3, 3]
    assert contours.fill_gaps(np.full(2, np.nan), 7.0).tolist() == [7, 7]


def test_smoothing_is_weighted_linear_least_squares(rng):
    values = rng.normal(size=30)
    expected = []
    for i in range(30):
        distance = np.arange(30) - i
        weights = np.maximum(0, 1 - np.abs(distance / 4) ** 3) ** 3
        expected.append(np.polyfit(distance, values, 1, w=np.sqrt(weights))[1])
    np.testing.assert_allclose(contours.smooth(values, 3), expected, atol=1e-12)


def test_delta_is_the_slope_over_five_frames(rng):
    values = rng.normal(size=(3, 30))
    expected = savgol_filter(values, 5, 1, deriv=1, mode="nearest")
    np.testing.assert_allclose(contours.delta(values), expected, atol=1e-12)
