"""Small synthetic stand-ins for the corpora. They exercise the code, and say nothing of speech."""

import zlib
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from emohelp.audio import RATE
from emohelp.corpora.catalogue import Corpus
from emohelp.corpora.emotions import classes_of
from emohelp.corpora.readers.emotale import RATERS, SCALES
from emohelp.environment import cache_dir
from emohelp.storage import replacing

# Pitch in semitones, syllables a second, spectral tilt, and pitch movement in semitones.
_STYLES = {
    "anger": (6, 6.0, 0.55, 2.5),
    "happiness": (5, 5.3, 0.75, 3.5),
    "sadness": (-2, 3.4, 0.97, 0.6),
    "neutral": (0, 4.8, 0.88, 1.2),
    "boredom": (-1.5, 3.9, 0.92, 1.0),
    "fear": (7, 6.3, 0.85, 1.0),
    "disgust": (1.5, 4.0, 0.72, 2.0),
    "calm": (-1, 4.2, 0.95, 0.8),
}
_SPREAD = (1.3, 0.4, 0.04, 0.3)  # between takes: enough for the classes to overlap
_SENTENCES = {"emodb": ("a01", "a02"), "cremad": ("DFA", "IEO")}
_SCRIPTED = {*_SENTENCES, "banglaser", "emotale", "nemo", "ravdess"}
# Arousal and valence, from 1 to 5.
_FEELINGS = {"anger": (4, 1.5), "happiness": (4, 4.5), "sadness": (2, 1.5), "boredom": (1.5, 2.5)}
_TRANSCRIBED = {"urdu"}  # the study transcribes it, which the demo cannot
_WORDS = [a + b + c for a, b, c in product("bdklmz", "aiou", ("ba", "fi", "nu", "po", "ve"))]
_MARGIN = 0.08
# Files that other code made are never used.
_VERSION = zlib.crc32(
    Path(__file__).read_bytes() + Path(__file__).with_name("synthesis.py").read_bytes()
)


def stand_in(corpus: Corpus) -> tuple[Path, pd.DataFrame]:
    """The folder and the utterances of a corpus's stand-in. Missing audio is synthesised."""
    root = cache_dir() / "demo" / f"{_VERSION:08x}" / corpus.name
    root.mkdir(parents=True, exist_ok=True)
    facts = corpus.facts()
    classes = corpus.classes if facts is None else classes_of(facts)
    if corpus.has_audio:
        design = list(product(range(1, 5), classes, range(2)))
    else:
        turns = [*classes, *["anger"] * (10 - len(classes))]
        design = [(speaker, turn, n) for speaker in range(1, 21) for n, turn in enumerate(turns)]
    rows = []
    for speaker, emotion, take in design:
        name = f"synthetic-{corpus.name}-{speaker:02}-{emotion.replace(' ', '-')}-{take}"
        row: dict[str, object] = {
            "id": name,
            "speaker": f"{speaker:02}",
            "emotion": emotion,
            "sex": "male" if speaker % 2 else "female",
        }
        if corpus.family in _SENTENCES:
            row["text"] = _SENTENCES[corpus.family][take]
        elif corpus.has_text or corpus.family in _TRANSCRIBED:
            row["text"] = _nonsense(name, emotion)
        if corpus.has_audio:
            row |= _record(root / f"{name}.wav", corpus.family, speaker, emotion)
        if corpus.family in _SCRIPTED:
            row["sentence"] = row.get("text", str(take + 1))
        if corpus.family == "emotale":
            row |= _ratings(name, emotion)
        rows.append(row)
    table = pd.DataFrame(rows)
    labelled = corpus.family == "emodb"
    return root, table if labelled else table.drop(columns="syllables", errors="ignore")


def _rng(*key: object) -> np.random.Generator:
    return np.random.default_rng(list(repr(key).encode()))


def _nonsense(name: str, emotion: str) -> str:
    """One to twenty words, a fifth of them from a few that the class favours."""
    rng, favourites = _rng(name, "text"), _rng(emotion).choice(_WORDS, 6)
    count = rng.integers(1, 21)
    favoured = rng.random(count) < 0.2
    return " ".join(np.where(favoured, rng.choice(favourites, count), rng.choice(_WORDS, count)))


def _ratings(name: str, emotion: str) -> dict[str, object]:
    """Synthetic marks in half points, scattered about the class's."""
    ratings: dict[str, object] = {}
    for scale, centre in zip(SCALES, _FEELINGS.get(emotion, (2.5, 3)), strict=True):
        marks = (_rng(name, scale).normal(2 * centre, 1, len(RATERS)).round() / 2).clip(1, 5)
        ratings[scale] = marks.mean()
        ratings |= {f"{scale}_{rater}": mark for rater, mark in zip(RATERS, marks, strict=True)}
    return ratings


def _record(path: Path, family: str, speaker: int, emotion: str) -> dict[str, object]:
    rng, person = _rng(path.stem), _rng(family, speaker)
    style = _STYLES.get(emotion) or _rng(emotion).uniform((-2, 3.5, 0.6, 0.6), (6, 6, 0.95, 3))
    shift, pace, tilt, swing = rng.normal(person.normal(style, _SPREAD), _SPREAD)
    seconds = round(rng.uniform(1, 1.5), 2)
    spoken = seconds - 2 * _MARGIN
    lengths = rng.uniform(0.7, 1.3, max(3, round(pace * spoken)))
    edges = _MARGIN + spoken * np.append(0, lengths.cumsum()) / lengths.sum()
    syllables = tuple(pairwise(edges.round(4).tolist()))
    if not path.exists():
        from emohelp.corpora.synthesis import utter  # scipy.signal is slow to import

        pitch, tract = (115, 1.0) if speaker % 2 else (195, 1.15)
        samples = utter(
            syllables,
            seconds,
            pitch=pitch * 2 ** (shift / 12),
            swing=abs(swing),
            tilt=min(tilt, 0.99),
            tract=tract * person.uniform(0.95, 1.05),
            rng=rng,
        )
        with replacing(path) as draft:
            soundfile.write(draft, samples, RATE)
    return {"file": str(path), "seconds": seconds, "syllables": syllables}
