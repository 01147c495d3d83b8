import numpy as np
import pytest
from scipy.signal import chirp, correlate, welch

from emohelp.audio.distortions import distort, telephone
from emohelp.errors import InputError

HISS = np.random.default_rng(0).normal(size=160000).astype(np.float32)
TONE = np.sin(np.arange(64000, dtype=np.float32))


def test_the_telephone_passes_its_band_alone_in_255_levels():
    line = telephone(HISS)
    power, hertz = np.abs(np.fft.rfft(line)) ** 2, np.fft.rfftfreq(len(line), 1 / 8000)
    inside = power[(hertz > 400) & (hertz < 3300)].mean()
    assert len(line) == 80000 and len(set(line)) <= 255
    assert max(power[hertz < 200].mean(), power[hertz > 3550].mean()) < inside / 1000


@pytest.mark.parametrize(("colour", "slope"), [("noise", 0), ("pink", -3), ("brown", -6)])
def test_noise_has_the_stated_ratio_and_its_colours_slope(colour, slope):
    noise = distort(TONE, f"{colour}=12") - TONE
    assert 10 * np.log10(TONE.var() / noise.var()) == pytest.approx(12, abs=0.1)
    hertz, power = welch(noise, 16000)
    fitted = np.polyfit(np.log2(hertz[4:-4]), 10 * np.log10(power[4:-4]), 1)[0]
    assert fitted == pytest.approx(slope, abs=0.3)


def test_a_room_decays_by_60_db_in_the_stated_time():
    tail = distort(np.eye(1, 16000, dtype=np.float32)[0], "room=0.5")
    early, late = (tail[start : start + 1600].var() for start in (800, 4800))
    assert 10 * np.log10(early / late) == pytest.approx(30, abs=1)


def test_the_equaliser_colours_within_its_reach():
    gains = 10 * np.log10(welch(distort(HISS, "equaliser=6"))[1] / welch(HISS)[1])
    assert np.abs(gains).max() < 6.3 and np.ptp(gains) > 2


def test_clipping_cuts_the_peaks():
    assert distort(TONE, "clip=6").max() == pytest.approx(0.5, abs=0.01)


def test_a_codec_keeps_the_sound_and_more_of_it_at_a_higher_rate():
    sweep = chirp(np.arange(32000) / 16000, 200, 2, 3000).astype(np.float32)
    low, high = (
        correlate(distort(sweep, f"codec={rate}"), sweep).max() / 16000 for rate in (6, 48)
    )
    assert low < high == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("mix", ["everyday", "varied"])
def test_a_random_channel_is_fixed_for_a_clip_and_differs_between_draws(mix):
    first, again, other = (distort(TONE, recipe) for recipe in (mix, mix, f"{mix}=2"))
    assert np.array_equal(first, again) and not np.allclose(first, other, atol=0.01)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [("phone", "telephone, noise=DB"), ("noise", "amount"), ("room=0", "0.05")],
)
def test_a_wrong_recipe_names_the_choices(recipe, message):
    with pytest.raises(InputError, match=message):
        distort(TONE, recipe)


def test_an_excerpt_keeps_so_many_seconds():
    assert np.count_nonzero(distort(HISS, "excerpt=0.5")) == pytest.approx(8000, abs=2)
