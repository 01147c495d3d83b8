import numpy as np
import pytest
import scipy.signal

from emohelp.attention import cochlea
from emohelp.attention.mel import mel_spectrogram
from emohelp.audio import files, speech
from emohelp.errors import InputError
from tests.peers import naplib_spectrogram


def tone(hertz):
    return 0.05 * np.sin(2 * np.pi * hertz * np.arange(8000) / 16000)


@pytest.mark.parametrize("channel", range(0, 128, 9))
def test_a_tone_peaks_in_its_channel(channel):
    image = cochlea.auditory_spectrogram(tone(440 * 2 ** ((channel - 30) / 24)), 16000)
    assert image.shape == (50, 128)
    assert image[20:].mean(axis=0).argmax() == channel


def test_filters_have_constant_q_and_fall_faster_above_than_below():
    qualities = []
    for number in (10, 40, 70, 100):
        hertz, gain = scipy.signal.sosfreqz(cochlea.filterbank()[number], 2**15, fs=16000)
        gain = np.abs(gain)
        peak, band = hertz[gain.argmax()], hertz[gain > 0.5**0.5]
        qualities.append(peak / np.ptp(band))
        assert gain.max() == pytest.approx(1, abs=0.01)
        assert np.interp(peak * 1.2, hertz, gain) < np.interp(peak / 1.2, hertz, gain) / 10
    assert np.ptp(qualities) < 0.05 * np.mean(qualities)


def test_the_compiled_loop_equals_the_stages_written_out():
    samples = np.random.default_rng(0).normal(0, 0.2, 4000)
    motion = np.array(
        [scipy.signal.sosfilt(sections, samples) for sections in cochlea.filterbank()]
    )
    current = motion / (1 + np.abs(motion) / cochlea.SATURATION)
    hair_cells = scipy.signal.lfilter([1 - cochlea.MEMBRANE], [1, -cochlea.MEMBRANE], current)
    inhibited = np.pad(np.maximum(np.diff(hair_cells, axis=0), 0), ((0, 0), (160, 0)))
    frames = [inhibited[:, 160 * t : 160 * t + 320].mean(axis=1) for t in range(25)]
    np.testing.assert_allclose(cochlea.auditory_spectrogram(samples, 16000), frames, 2e-3, 1e-6)


def test_speech_correlates_with_naplib(emodb_files):
    samples = np.concatenate([speech.trim(files.read(file))[0] for file in emodb_files[::60]])
    samples = samples[: len(samples) // 160 * 160]  # naplib would make a frame of the rest
    ours, theirs = cochlea.auditory_spectrogram(samples, 16000), naplib_spectrogram()(samples)
    assert np.median([np.corrcoef(ours[:, k], theirs[:, k])[0, 1] for k in range(128)]) >= 0.9


def test_another_rate_is_refused():
    with pytest.raises(InputError, match="16000"):
        cochlea.auditory_spectrogram(tone(440), 8000)


def test_the_mel_front_end_puts_a_tone_on_the_mel_scale():
    low, here, high = 2595 * np.log10(
        1 + np.array([cochlea.CENTRES[0], 1000, cochlea.CENTRES[-1]]) / 700
    )
    assert mel_spectrogram(tone(1000))[25].argmax() == round(127 * (here - low) / (high - low))
