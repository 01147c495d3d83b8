"""The figures of the manual's page on speech: ``python -m tests.benchmarks.speech FIELD MUSIC``.

FIELD holds ``background`` and ``words``, and MUSIC holds tracks of hold music.
"""

import re
import sys
import time
from pathlib import Path

import numpy as np

from emohelp import BatchError, corpora, predict
from emohelp.audio import RATE, files, speech
from tests.audio import sounds

CORPORA = "emodb", "cremad", "ravdess", "nemo", "emotale-en", "emotale-da", "urdu"
UNSEEN = CORPORA[2:]
INTENDED = {"angry": "anger", "happy": "happiness", "calm": "neutral"}


def read_folder(folder):
    return [files.read(path) for path in files.find_audio([folder])]


def report(name, recordings):
    found = [bool(speech.stretches(samples)) for samples in recordings]
    print(f"{name}: {sum(found)} of {len(found)} hold speech ({np.mean(found):.1%})", flush=True)


def answers(recordings, model):
    return predict(recordings, rate=RATE, model=model).emotion.to_numpy()


def judged_words(paths, model):
    """The answers about the field's words, whose file names say what their speakers intended."""
    named = {str(path): re.search("|".join(INTENDED), path.name) for path in paths}
    intended = {path: INTENDED[word[0]] for path, word in named.items() if word}
    try:
        said = predict(list(intended), model=model)
    except BatchError as error:
        said = error.results
    said["intended"], said["probability"] = (
        said.file.map(intended),
        said.filter(like="p_").max(axis=1),
    )
    return said.assign(right=said.emotion == said.intended)


def main(field, music):
    rng = np.random.default_rng(0)
    for name in "background", "words":
        report(name, read_folder(field / name))
    for model in "light", "standard", "large":
        said = judged_words(files.find_audio([field / "words"]), model)
        for part in said, said[said.probability >= 0.8]:
            right, sure = part.right.mean(), part.probability.mean()
            print(f"{model}: {right:.0%} of {len(part)} words right, at a mean of {sure:.2f}")
        print(said.groupby("intended").emotion.value_counts().unstack())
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

    plain = {model: answers(unseen, model).repeat(2) for model in ("standard", "light")}
    for make in sounds.beep, sounds.slam, tune, sounds.room_noise:
        joined = [
            np.concatenate([make(rng) * clip.std(), clip][::order])
            for clip in unseen
            for order in (1, -1)
        ]
        for model, before in plain.items():
            same = np.mean(answers(joined, model) == before)
            print(f"{make.__name__}: {same:.1%} of {model}'s answers stay")

    for name, batch in ("clips", unseen), ("one recording", [np.concatenate(unseen)]):
        started = time.process_time()
        for samples in batch:
            speech.stretches(samples)
        speed = sum(map(len, batch)) / RATE / (time.process_time() - started)
        print(f"{name}: {speed:.0f} times real time")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
