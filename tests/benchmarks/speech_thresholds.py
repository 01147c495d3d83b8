"""Misses and false alarms on held-out material: ``python -m tests.benchmarks.speech_thresholds FOLDER``.

FOLDER is the one that the detector was trained from.
"""

import sys
from pathlib import Path

import numpy as np

from emohelp.audio import RATE, detector, speech
from emohelp.audio.detector.material import gather
from emohelp.audio.detector.scenes import Scenes
from emohelp.audio.detector.sounds import LENGTH


def word_in_noise(scenes, word):
    samples = np.pad(word.samples, (RATE // 2, LENGTH))[:LENGTH]
    spoken = np.pad(word.spoken.repeat(detector.FRAME), (RATE // 2, LENGTH))[:LENGTH]
    samples = scenes._room(samples, 0.7)
    level = samples[spoken].std() * 10 ** (-scenes.rng.uniform(0, 30) / 20)
    return scenes._line(samples + level * scenes._sound([0.1, 0.3, 0.55, 0.05]))


def main(folder):
    material = gather(folder, held_out=True)
    scenes = Scenes(material, np.random.default_rng(5))
    short = [word for word in material.speech if word.spoken.sum() < 70]
    words = [word_in_noise(scenes, short[n % len(short)]) for n in range(2000)]
    drawn = (scenes.draw() for _ in range(6000))
    others = [samples for samples, labels in drawn if not labels.any()]
    scored = [[(samples, detector.scores(samples)) for samples in kind] for kind in (words, others)]
    for frames in 5, 10, 15, 20:
        for odds in 0.5, 1, 1.5, 2:
            speech._EVIDENCE, speech._SURE = frames, odds
            found, false = (
                np.mean([any(speech._spans(*each)) for each in kind]) for kind in scored
            )
            print(f"{frames} frames above {odds}: {1 - found:.1%} missed, {false:.1%} false")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
