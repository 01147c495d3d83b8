"""Random mixtures of speech and other sounds, with a label for every frame."""

import numpy as np
import soxr
from numpy.random import Generator
from scipy import fft, ndimage

from emohelp.audio import RATE
from emohelp.audio.detector import FRAME, sounds
from emohelp.audio.detector.material import Material
from emohelp.audio.detector.sounds import LENGTH, spread

FRAMES = LENGTH // FRAME
_SIZE = LENGTH + RATE  # leaves room for the echo
_EDGE = 10


class Scenes:
    """Draws four-second scenes from the material; half of them hold speech."""

    def __init__(self, material: Material, rng: Generator) -> None:
        self.material, self.rng = material, rng
        self.rooms = [sounds.room(rng, _SIZE) for _ in range(600)]
        seconds = np.array([len(track) / RATE for track in material.music])
        self.music_shares = np.cumsum(seconds**0.7) / np.sum(seconds**0.7)

    def draw(self) -> tuple[np.ndarray, np.ndarray]:
        """Samples, and for each frame whether it is speech and whether it is an intrusion."""
        rng = self.rng
        mix, labels = np.zeros(LENGTH, np.float32), np.zeros((FRAMES, 2), np.float32)
        if rng.random() < 0.5:
            self._speak(mix, labels)
        else:
            cuts = [0, *np.sort(rng.integers(1, LENGTH, rng.choice([0, 0, 0, 1, 2]))), LENGTH]
            for start, end in zip(cuts[:-1], cuts[1:], strict=True):
                mix[start:end] = self._sound([0.5, 0.25, 0.1, 0.15])[: end - start]
                mix[start:end] *= spread(rng, 0.1, 1)
            for _ in range(rng.choice([0, 0, 1, 2])):
                mix += self._sound([0.15, 0.3, 0.45, 0.1]) * spread(rng, 0.003, 0.5)
            mix = self._room(mix, 0.6)
            if rng.random() < 0.25:
                mix[rng.integers(RATE // 2, LENGTH) :] = 0
        mix = self._line(mix)
        mix[: _EDGE * FRAME] = mix[-_EDGE * FRAME :] = labels[:_EDGE] = labels[-_EDGE:] = 0
        return mix, labels

    def _speak(self, mix: np.ndarray, labels: np.ndarray) -> None:
        rng = self.rng
        samples, spoken = self._utterance()
        first = rng.integers(_EDGE, FRAMES - _EDGE - len(spoken) + 1)
        last = first + len(spoken)
        mix[first * FRAME : last * FRAME], labels[first:last, 0] = samples, spoken
        mix[:] = self._room(mix, 0.7)
        if rng.random() < 0.6:
            ratio = rng.uniform(-5, 20) if rng.random() < 0.6 else rng.uniform(15, 45)
            background = self._sound([0.17, 0.23, 0.55, 0.05])
            mix += background * (10 ** (-ratio / 20) * mix[labels[:, 0].repeat(FRAME) > 0].std())
        if rng.random() < 0.35:
            return
        # The recording ends, and silence or another sound is joined on.
        level = mix[first * FRAME : last * FRAME].std()
        for side, step in (slice(0, first), -1), (slice(last, FRAMES), 1):
            outside = mix[side.start * FRAME : side.stop * FRAME]
            outside *= rng.random() < 0.2
            if rng.random() < 0.7:
                sound = self._sound([0.25, 0.15, 0.3, 0.3])[: int(spread(rng, 0.3, 8) * RATE)]
                sound = sound[: len(outside)] * (level * spread(rng, 0.03, 6))
                joined = outside[: len(sound)] if step > 0 else outside[len(outside) - len(sound) :]
                added = np.zeros_like(outside)
                added[: len(sound)] = sound
                joined += sound
                added = np.roll(added, 0 if step > 0 else -len(sound))
                labels[side, 1] = added.reshape(-1, FRAME).std(axis=1) > 0.015 * level

    def _utterance(self) -> tuple[np.ndarray, np.ndarray]:
        rng, speech = self.rng, self.material.speech
        samples, spoken = speech[rng.integers(len(speech))]
        marked = np.flatnonzero(spoken)
        first = max(0, marked[0] - int(spread(rng, 2, 80)))
        last = min(len(spoken), marked[-1] + int(spread(rng, 2, 80)), first + 310)
        if not spoken[first:last].any():
            first, last = marked[0], marked[0] + 300
        if rng.random() < 0.2 and len(marked) > 80:  # a word: from one dip in level to another
            power = samples.reshape(-1, FRAME).var(axis=1)
            dips = np.flatnonzero(power == ndimage.minimum_filter1d(power, 21))
            centre = rng.choice(np.flatnonzero(spoken & (power >= np.median(power[marked]))))
            first = dips[dips < centre - 6].max(initial=max(0, centre - 40))
            last = dips[dips > centre + 6].min(initial=centre + 40)
        samples, spoken = samples[first * FRAME : last * FRAME], spoken[first:last]
        if rng.random() < 0.6:
            samples = soxr.resample(samples, spread(rng, 0.83, 1.25), 1, "QQ")
            count = len(samples) // FRAME
            spoken = spoken[np.linspace(0, len(spoken) - 1, count).round().astype(int)]
        if not spoken.any():
            return self._utterance()
        if rng.random() < 0.1:
            samples = np.tanh(samples * spread(rng, 0.5, 4))
        return samples[: len(spoken) * FRAME], spoken

    def _sound(self, shares: list[float]) -> np.ndarray:
        """Music, an effect, noise or a signal, with an RMS of 1 while it sounds."""
        rng = self.rng
        kind = rng.choice(4, p=shares)
        bank = self.material[1:][kind]
        track = np.searchsorted(self.music_shares, rng.random())
        sound = bank[track if kind == 0 else rng.integers(len(bank))]
        speed = spread(rng, 0.6, 1.6) if kind != 3 and rng.random() < 0.7 else 1
        needed = int(LENGTH * speed) + 8
        start = rng.integers(max(1, len(sound) - needed))
        sound = sound[start : start + needed]
        if speed != 1:
            sound = soxr.resample(sound, speed, 1, "QQ")
        level = sound.std() + 1e-9
        if kind == 1:
            sound = np.pad(sound, (rng.choice([0, RATE // 2]), int(spread(rng, 0.01, 4) * RATE)))
        return np.resize(sound / level, LENGTH)

    def _room(self, samples: np.ndarray, chance: float) -> np.ndarray:
        if self.rng.random() > chance:
            return samples
        response = self.rooms[self.rng.integers(len(self.rooms))]
        return fft.irfft(fft.rfft(samples, _SIZE) * response)[:LENGTH]

    def _line(self, samples: np.ndarray) -> np.ndarray:
        """Clipping, a noise gate, coarse steps and a narrow band, each by chance."""
        rng = self.rng
        samples = samples / (np.abs(samples).max() + 1e-9)
        if rng.random() < 0.1:
            samples = np.clip(samples * spread(rng, 1, 10), -1, 1)
        if rng.random() < 0.1:
            envelope = ndimage.uniform_filter1d(np.abs(samples), 600)
            samples *= np.minimum(envelope / spread(rng, 0.003, 0.04), 1) ** 2
        if rng.random() < 0.1:
            steps = spread(rng, 30, 1000)
            samples = np.round(samples * steps) / steps
        if rng.random() < 0.35:
            spectrum = fft.rfft(samples)
            low, high = rng.choice([0, rng.uniform(100, 350)]), rng.choice([3400, 3800, 4000, 5500])
            spectrum[: int(low * LENGTH / RATE)] *= spread(rng, 0.01, 0.3)
            spectrum[high * LENGTH // RATE :] *= spread(rng, 1e-5, 0.02)
            samples = fft.irfft(spectrum)
        return samples
