import numpy as np
import pytest

from emohelp.audio import RATE, detector
from emohelp.audio.detector import material, sounds
from emohelp.audio.detector.scenes import Scenes


@pytest.fixture(scope="module")
def small():
    rng = np.random.default_rng(0)
    voices = [material._label(material._demo_voice(rng)) for _ in range(5)]
    makers = [sounds.melody], [sounds.knocks], [sounds.noise, sounds.hum], [sounds.tones]
    banks = [[make(rng).astype(np.float32) for make in kind * 3] for kind in makers]
    return material.Material(voices, *banks)


def test_labels_mark_the_sound_and_not_a_click_beside_it():
    samples = np.random.default_rng(0).normal(0, 1e-3, 3 * RATE)
    samples[RATE : 2 * RATE] *= 300
    samples[RATE // 4] = 1
    marked = np.flatnonzero(material._label(samples).spoken)
    np.testing.assert_allclose([marked[0], marked[-1], len(marked)], [100, 199, 100], atol=2)


def test_the_labels_of_scenes_agree_with_the_shipped_detector(small):
    scenes = Scenes(small, np.random.default_rng(0))
    drawn = [scenes.draw() for _ in range(60)]
    heard = np.concatenate([detector.scores(samples)[:, 0] > 0 for samples, _ in drawn])
    spoken = np.concatenate([labels[:, 0] > 0 for _, labels in drawn])
    assert heard[spoken].mean() > 0.85 and heard[~spoken].mean() < 0.03


def test_numpy_runs_the_trained_network_as_torch_does(small, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from emohelp.audio.detector import train

    train.train(small, tmp_path / "weights.npz", steps=2)
    monkeypatch.setattr(detector, "WEIGHTS", tmp_path / "weights.npz")
    stored = detector._layers.__wrapped__()
    monkeypatch.setattr(detector, "_layers", lambda: stored)
    layers = [
        lambda rows, layer=layer: rows.float() @ layer[:-1] + layer[-1]
        for layer in map(torch.from_numpy, stored)
    ]
    rows = detector._features(np.resize(small.speech[0].samples, 2 * RATE))
    expected = train._forward(layers, torch.from_numpy(rows)[None])[0]
    np.testing.assert_allclose(detector._network(rows), expected, atol=0.01)
