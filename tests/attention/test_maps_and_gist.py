import numpy as np
import pytest
import scipy.ndimage

from emohelp.attention import maps, summary
from emohelp.attention.gist import Scene, grid_means
from emohelp.attention.hearing import hear

RANDOM = np.random.default_rng(0)
IMAGE = RANDOM.random((128, 128), np.float32)


def halved(image):
    for axis in (0, 1):
        image = scipy.ndimage.correlate1d(image, np.array([1, 3, 3, 1]) / 8, axis, mode="nearest")
    return image[1::2, 1::2]


def test_feature_maps_equal_equation_2_written_out():
    found = maps.feature_maps(IMAGE, 8)
    assert list(found) == [(2, 5), (2, 6), (3, 6), (3, 7), (4, 7), (4, 8)]
    for number, field in enumerate(maps.receptive_fields()):
        level, scales = IMAGE, {}
        for scale in range(2, 9):
            scales[scale] = halved(np.abs(scipy.ndimage.correlate(level, field, mode="nearest")))
            level = halved(level)
        for (c, s), stack in found.items():
            surround = scipy.ndimage.zoom(
                scales[s], 2 ** (s - c), order=1, mode="nearest", grid_mode=True
            )
            np.testing.assert_allclose(stack[number], np.abs(scales[c] - surround), atol=1e-5)


@pytest.mark.parametrize(("backwards", "feature"), [(False, "rising"), (True, "falling")])
def test_a_sweep_excites_its_orientation(backwards, feature):
    sweep = 0.05 * np.sin(2 * np.pi * np.cumsum(400 * 2 ** (np.arange(8000) / 4000)) / 16000)
    scene = hear(sweep[::-1] if backwards else sweep)
    energy = dict(zip(maps.FEATURES, (scene.maps[2, 5] ** 2).sum(axis=(1, 2)), strict=True))
    assert energy[feature] > 0.8 * (energy["rising"] + energy["falling"])


def test_stripes_excite_the_contrast_across_them():
    stripes = np.tile(np.cos(2 * np.pi * np.arange(64) / 6, dtype=np.float32), (64, 1))
    assert maps.FEATURES[1 + maps.respond(stripes)[1:].sum(axis=(1, 2)).argmax()] == "frequency"
    assert maps.FEATURES[1 + maps.respond(stripes.T)[1:].sum(axis=(1, 2)).argmax()] == "temporal"


def equation_3(feature_map, m, n):
    w, h = feature_map.shape
    gist = np.zeros((n, m))
    for k, band in np.ndindex(n, m):
        for u in range(k * w // n, (k + 1) * w // n):
            for v in range(band * h // m, (band + 1) * h // m):
                gist[k, band] += m * n / (w * h) * feature_map[u, v]
    return gist


def test_the_gist_equals_a_literal_reading_of_equation_3():
    scene = Scene(IMAGE)
    gist = scene.gist(np.array([0.7]))
    assert gist.shape == (1, 25, 10, 16)
    window = scene.maps[2, 5][
        3, 35:85
    ]  # 0.2 to 1.2 s, after 0.5 s of margin, at 50 frames a second
    np.testing.assert_allclose(gist[0, 3], equation_3(window, 16, 10), rtol=1e-4)


def test_a_map_coarser_than_the_grid_is_shared_by_area():
    coarse = RANDOM.random((1, 7, 3), np.float32)
    enlarged = np.kron(coarse[0], np.ones((10, 4)))
    found = grid_means(coarse, np.linspace(0, 1, 11)[None], 4)
    np.testing.assert_allclose(found[0, 0], equation_3(enlarged, 4, 10), rtol=1e-4)


def test_eight_scales_give_the_papers_thirty_maps():
    assert Scene(IMAGE, window=1.28).gist(np.array([0.5]), window=1.28).shape[1] == 30


@pytest.mark.parametrize(("direction", "sign"), [(0, -1), (1, 1)])
def test_a_ripple_excites_its_rate_scale_and_direction(direction, sign):
    seconds, octaves = np.arange(300)[:, None] / 100, np.arange(128) / 24
    ripple = np.cos(2 * np.pi * (8 * seconds + sign * 2 * octaves)).astype(np.float32)
    energy = summary.modulation(ripple)[..., 4]
    found = np.unravel_index(energy.argmax(), energy.shape)
    assert found == (direction, summary.RATES.index(8), summary.SCALES.index(2))
