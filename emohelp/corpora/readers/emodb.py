"""EMO-DB. A name is speaker (2 characters), sentence (3), emotion and take."""

from itertools import pairwise
from pathlib import Path

import pandas as pd

from emohelp.corpora.folder import Folder, refuse

_EMOTIONS = {
    "W": "anger",
    "L": "boredom",
    "E": "disgust",
    "A": "fear",
    "F": "happiness",
    "T": "sadness",
    "N": "neutral",
}
_WOMEN = {"08", "09", "13", "14", "16"}
_PAUSE = "("


def read(folder: Folder) -> pd.DataFrame:
    test = pd.read_csv(folder.file("erkennung.txt"), sep="\t", encoding="latin-1")
    percent = dict(zip(test["Satz"].str.strip(), test["erkannt"], strict=True))
    return pd.DataFrame(
        {
            "id": stem,
            "speaker": stem[:2],
            "emotion": _EMOTIONS[stem[5]],
            "sex": "female" if stem[:2] in _WOMEN else "male",
            "listeners": float(percent[f"{stem}.wav"].replace(",", ".")) / 100,
        }
        for stem in folder.recordings()
    )


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    # One file in silb/ is empty; labsilb/ has the same times.
    spans = {
        stem: _syllables(folder.ending(".silb").get(stem))
        or _syllables(folder.ending(".labsilb").get(stem))
        for stem in table["id"].tolist()
    }
    sentences = table["id"].str[2:5]
    table = table.assign(text=sentences, sentence=sentences)
    if not (folder.ending(".silb") or folder.ending(".labsilb")):
        return table  # some copies hold the audio alone
    refuse("syllable labels are missing", [f"{stem}.silb" for stem in spans if not spans[stem]])
    return table.assign(syllables=pd.Series(list(spans.values())))


def _syllables(path: str | None) -> tuple[tuple[float, float], ...]:
    """Each mark starts a syllable or a pause, which lasts until the next mark."""
    if path is None:
        return ()
    header, found, body = Path(path).read_text(encoding="latin-1").partition("#\n")
    lines = [line.split() for line in (body if found else header).splitlines() if line.strip()]
    try:
        # xlabel puts a colour before the label. Keyed by time, since some lines stand twice.
        marks = {float(line[0]): line[2 if found else 1] for line in lines}
    except (IndexError, ValueError):
        return ()
    return tuple((start, end) for start, end in pairwise(marks) if marks[start] != _PAUSE)
