"""Read a local copy of a corpus, and refuse one that is not what its makers published."""

import hashlib
import os
from functools import cache
from pathlib import Path

import pandas as pd

from emohelp.corpora.catalogue import Corpus
from emohelp.corpora.emotions import normalise_emotion
from emohelp.corpora.folder import Folder, refuse
from emohelp.errors import InputError

TOLERANCE = 0.02
MP3_TOLERANCE = 0.15  # an encoder pads both ends


def read_copy(corpus: Corpus, root: Path) -> pd.DataFrame:
    """The utterances in the copy at ``root``, checked against the committed table."""
    folder, facts = Folder(root), corpus.facts()
    if facts is None:
        table = read_labels(corpus, folder)
        _check_spans(table)
    elif corpus.has_audio:
        table = _with_recordings(corpus, facts, folder)
    else:
        texts = read_labels(corpus, folder).set_index("id")["text"]
        refuse("turns are missing", facts["id"][~facts["id"].isin(texts.index)].tolist())
        table = facts.assign(text=facts["id"].map(texts))
    if annotate := getattr(corpus.reader, "annotate", None):
        table = annotate(table, folder)
    return table


def read_labels(corpus: Corpus, folder: Folder) -> pd.DataFrame:
    """What the corpus's reader finds in the makers' own files."""
    try:
        table = corpus.reader.read(folder)
    except InputError:
        raise
    except (KeyError, ValueError) as error:
        raise InputError(f"its labels are not in the makers' format ({error!r})") from error
    return table.assign(emotion=table["emotion"].map(normalise_emotion))


def check_checksums(table: pd.DataFrame) -> None:
    """Refuse recordings that are not, byte for byte, the makers'."""
    if "sha256" in table:
        known = table[table["sha256"] != ""]
        refuse(
            "checksums differ", known["id"][known["file"].map(sha256) != known["sha256"]].tolist()
        )


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def duration(path: str) -> float:
    """A recording's seconds. Its file is opened again only once it has changed."""
    status = os.stat(path)  # noqa: PTH116 (several times faster, over thousands of files)
    return _duration(path, status.st_size, status.st_mtime_ns)


@cache
def _duration(path: str, size: int, modified: int) -> float:
    import soundfile

    try:
        with soundfile.SoundFile(path) as file:
            return file.frames / file.samplerate
    except soundfile.LibsndfileError:
        from emohelp.audio import RATE, files

        return len(files.read(path)) / RATE  # raises, with the cause and the cure


def _with_recordings(corpus: Corpus, facts: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    recordings = folder.recordings()
    for stem, other in corpus.also_named.items():
        if other in recordings:
            recordings.setdefault(stem, recordings[other])
    ids = facts["id"].tolist()
    refuse("recordings are missing", [stem for stem in ids if stem not in recordings])
    files = [recordings[stem] for stem in ids]
    wrong = []
    for file, expected in zip(files, facts["seconds"], strict=True):
        found = duration(file)
        if abs(found - expected) > (MP3_TOLERANCE if file.lower().endswith(".mp3") else TOLERANCE):
            wrong.append(f"{Path(file).name} ({found:.2f} s, not {expected:.2f} s)")
    refuse("durations are wrong", wrong)
    return facts.assign(file=files)


def _check_spans(table: pd.DataFrame) -> None:
    if "end" in table:
        ends = table.groupby("file")["end"].max()
        short = [Path(file).name for file, end in ends.items() if end > duration(file) + TOLERANCE]
        refuse("recordings end before their last utterance", short)
