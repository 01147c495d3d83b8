"""Known answers on synthetic sounds, and agreement with Praat on real speech."""

import numpy as np
import parselmouth
import pytest
import soxr
from scipy.signal import lfilter

from emohelp.audio.distortions import distort
from emohelp.audio.files import read
from emohelp.errors import InputError
from emohelp.prosody.descriptors import describe

both_rates = pytest.mark.parametrize("rate", [8000, 16_000])
VOWELS = {"a": (730, 1220, 2600), "e": (530, 1840, 2480), "o": (500, 900, 2400)}


def vowel(rate, f0=120.0, formants=VOWELS["a"], *, bandwidth=100, seconds=0.6):
    """A source that falls by 6 dB an octave, through five resonators. ``f0`` may be a contour."""
    made_at = 11_000
    f0 = np.interp(np.linspace(0, 1, round(seconds * made_at)), [0, 1], np.broadcast_to(f0, 2))
    phase = 2 * np.pi * np.cumsum(f0) / made_at
    sound = lfilter(
        [1], [1, -0.97], sum(np.cos(k * phase) for k in range(1, int(5400 / f0.max()) + 1))
    )
    for hertz in (*formants, 3500, 4500):
        pole = np.exp((-np.pi * bandwidth + 2j * np.pi * hertz) / made_at)
        sound = lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
    return soxr.resample(0.05 * sound / sound.std(), made_at, rate)


def tone(rate, hertz, amplitude=0.1):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(rate // 2) / rate + 0.3)


def middle(samples, rate):
    return {name: values[5:-5] for name, values in describe(samples, rate).items()}


@both_rates
@pytest.mark.parametrize("f0", [80, 123, 220, 410, 560])
def test_pitch_of_a_vowel(rate, f0):
    found = middle(vowel(rate, f0), rate)
    np.testing.assert_allclose(found["f0"], f0, rtol=0.005)
    np.testing.assert_allclose(found["pitch"], 12 * np.log2(f0 / 100), atol=0.1)


@both_rates
def test_pitch_follows_a_glide_at_the_stated_times(rate):
    found = middle(vowel(rate, [150, 270]), rate)
    np.testing.assert_allclose(found["f0"], 150 + 200 * found["time"], atol=1.5)


def test_pitch_survives_a_channel_that_removes_the_fundamental():
    found = middle(distort(vowel(16_000, 110).astype(np.float32), "telephone"), 16_000)
    np.testing.assert_allclose(found["f0"], 110, rtol=0.005)


@both_rates
@pytest.mark.parametrize("name", VOWELS)
def test_formants_of_a_vowel(rate, name):
    found = middle(vowel(rate, 100, VOWELS[name]), rate)
    measured = [np.median(found[f"formant{k}"]) for k in (1, 2, 3)]
    np.testing.assert_allclose(measured, VOWELS[name], rtol=0.05)


@pytest.mark.parametrize("bandwidth", [150, 300])
def test_bandwidth_of_a_vowel(bandwidth):
    found = middle(vowel(16_000, 100, VOWELS["e"], bandwidth=bandwidth), 16_000)
    assert np.median(found["bandwidth2"]) == pytest.approx(bandwidth, rel=0.2)


@both_rates
def test_descriptors_of_a_tone(rate):
    found = middle(tone(rate, 1000), rate)
    np.testing.assert_allclose(found["intensity"], 10 * np.log10(0.1**2 / 2), atol=0.01)
    np.testing.assert_allclose(found["centroid"], 1000, atol=1)
    np.testing.assert_allclose(found["rolloff"], 1000, atol=32)
    np.testing.assert_allclose(found["zcr"], 2000)
    np.testing.assert_allclose(found["flux"], 0, atol=1e-3)


@both_rates
def test_descriptors_of_white_noise(rate):
    found = middle(np.random.default_rng(0).normal(0, 0.1, 2 * rate), rate)
    assert found["unvoiced"].all()
    assert found["centroid"].mean() == pytest.approx(rate / 4, rel=0.02)
    assert found["rolloff"].mean() == pytest.approx(0.95 * rate / 2, rel=0.02)
    assert found["zcr"].mean() == pytest.approx(rate / 2, rel=0.03)


@both_rates
@pytest.mark.parametrize("snr", [5, 15])
def test_hnr_is_the_ratio_of_a_vowel_to_its_noise(rate, snr):
    clean = vowel(rate, 200)
    noise = np.random.default_rng(0).normal(0, clean.std() * 10 ** (-snr / 20), len(clean))
    assert middle(clean + noise, rate)["hnr"].mean() == pytest.approx(snr, abs=1)


def test_ten_decibels_more_is_1_7_times_as_loud():
    soft, loud = (middle(gain * vowel(16_000), 16_000)["loudness"] for gain in (1, 10**0.5))
    np.testing.assert_allclose(loud / soft, 1.7, rtol=0.01)


def test_power_is_louder_when_spread_over_critical_bands():
    close, apart = (
        middle(tone(16_000, 2000) + tone(16_000, other), 16_000)["loudness"].mean()
        for other in (2100, 4000)
    )
    assert apart > 1.2 * close


@both_rates
def test_frame_classes_and_pitch_across_a_gap(rate):
    hiss = np.random.default_rng(0).normal(0, 0.02, round(0.3 * rate))
    parts = [vowel(rate, 100, seconds=0.3), hiss, 0 * hiss, vowel(rate, 200, seconds=0.3)]
    found = describe(np.concatenate(parts), rate)
    for k, name in enumerate(["voiced", "unvoiced", "silent", "voiced"]):
        assert found[name][30 * k + 3 : 30 * k + 27].all()
    assert (found["voiced"].astype(int) + found["unvoiced"] + found["silent"] == 1).all()
    assert (np.diff(found["pitch"][35:85]) > 0).all()
    assert found["pitch"][60] == pytest.approx(6, abs=1.5)


def test_the_empty_band_of_telephone_audio_adds_no_noise():
    call = distort(np.r_[vowel(16_000), np.zeros(3200), vowel(16_000)].astype("f"), "telephone")
    faint = call + np.random.default_rng(0).normal(0, 1e-5 * call.std(), len(call))
    plain, disturbed = describe(call, 16_000), describe(faint, 16_000)
    for name, tolerance in {"mfcc1": 0.5, "formant4": 20, "zcr": 41, "flux": 0.01}.items():
        np.testing.assert_allclose(disturbed[name], plain[name], atol=tolerance, err_msg=name)
    assert plain["rolloff"].max() < 3400


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        (np.zeros(44_100), 44_100, "sample rate 44100"),
        (np.zeros((8000, 2)), 8000, "mono"),
        (np.full(8000, np.nan), 8000, "finite"),
        (np.zeros(319), 16_000, "too short"),
    ],
)
def test_unusable_input_is_refused(samples, rate, message):
    with pytest.raises(InputError, match=message):
        describe(samples, rate)


@pytest.fixture(scope="module", params=[8000, 16_000])
def ours_and_praat(request, emodb_files):
    """F0, F1 and F2 of every frame of 42 recordings. Praat always hears the full band."""
    ours, praat = [], []
    for path in emodb_files[::13]:
        samples = read(path)
        found = describe(soxr.resample(samples, 16_000, request.param), request.param)
        sound = parselmouth.Sound(samples.astype(float), 16_000)
        pitch, formant = sound.to_pitch_ac(time_step=0.01), sound.to_formant_burg(time_step=0.01)
        ours += zip(found["f0"], found["formant1"], found["formant2"], strict=True)
        praat += [
            (pitch.get_value_at_time(t), *(formant.get_value_at_time(k, t) for k in (1, 2)))
            for t in found["time"].tolist()
        ]
    return np.array(ours), np.array(praat)


def test_pitch_agrees_with_praat(ours_and_praat):
    ours, praat = (table[:, 0] for table in ours_and_praat)
    assert np.mean(np.isnan(ours) == np.isnan(praat)) > 0.9
    semitones = np.abs(12 * np.log2(ours / praat))
    assert np.mean(semitones[~np.isnan(semitones)] < 1) >= 0.9


def test_formants_agree_with_praat(ours_and_praat):
    ours, praat = ours_and_praat
    errors = np.abs(ours / praat - 1)[~np.isnan(praat[:, 0]), 1:]
    assert (np.nanmedian(errors, axis=0) < 0.1).all()
