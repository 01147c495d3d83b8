"""The figures of the manual's page on speech: ``python -m tests.benchmarks.speech FIELD MUSIC``.

FIELD holds ``background`` and ``words``, and MUSIC holds tracks of hold music.
"""

import sys
import time
from pathlib import Path

import numpy as np

from emohelp import corpora
from emohelp.audio import RATE, files, speech
from tests.audio import sounds

CORPORA = "emodb", "cremad", "ravdess", "nemo", "emotale-en", "emotale-da", "urdu"
UNSEEN = CORPORA[2:]


def read_folder(folder):
    return [files.read(path) for path in files.find_audio([folder])]


def report(name, recordings):
    found = [bool(speech.stretches(samples)) for samples in recordings]
    print(f"{name}: {sum(found)} of {len(found)} hold speech ({np.mean(found):.1%})", flush=True)


def moved(samples, sound, before):
    """How far the farther end of the speech moves, in seconds, when a sound is joined on."""
    joined = speech.stretches(np.concatenate([sound, samples] if before else [samples, sound]))
    if not joined:
        return np.inf
    ends = np.ravel(joined)[[0, -1]] - before * len(sound) / RATE
    return np.abs(ends - np.ravel(speech.stretches(samples))[[0, -1]]).max()


def main(field, music):
    rng = np.random.default_rng(0)
    for name in "background", "words":
        report(name, read_folder(field / name))
    tracks = read_folder(music)
    size = 3 * RATE
    pieces = [track[end - size : end] for track in tracks for end in range(size, len(track), size)]
    report("hold music, 3 s", pieces)
    report("hold music, whole", tracks)
    for make in sounds.keypad, sounds.ringing:
        report(make.__name__, [make(rng) for _ in range(100)])

    unseen = []
    for name in CORPORA:
        clips = [files.read(path) for path in corpora.load(name)["file"]]
        report(name, clips)
        if name in UNSEEN:
            unseen += [clips[index] for index in rng.choice(len(clips), 40, replace=False)]
    unseen = [clip for clip in unseen if speech.stretches(clip)]
    for ratio in 10, 0:
        report(f"white noise at {ratio} dB", [sounds.in_noise(rng, clip, ratio) for clip in unseen])

    def tune(rng):
        piece = pieces[rng.integers(len(pieces))]
        return piece / piece.std()

    for make in sounds.beep, sounds.slam, tune, sounds.room_noise:
        shifts = [
            moved(clip, make(rng) * clip.std(), before)
            for clip in unseen
            for before in (True, False)
        ]
        print(f"{make.__name__}: both ends within 50 ms in {np.mean(np.less(shifts, 0.051)):.1%}")

    for name, batch in ("clips", unseen), ("one recording", [np.concatenate(unseen)]):
        started = time.process_time()
        for samples in batch:
            speech.stretches(samples)
        speed = sum(map(len, batch)) / RATE / (time.process_time() - started)
        print(f"{name}: {speed:.0f} times real time")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
