"""LDC2002S28: whole sessions, each with a transcript that gives the utterances' spans.

Written from the public documentation, and not checked on the real files.
"""

import re
from pathlib import Path

import pandas as pd

from emohelp.corpora.folder import Folder, refuse

# The paper drops an eighth speaker, who has only neutral speech.
_SPEAKERS = ("cc", "cl", "gg", "jg", "mf", "mk", "mm")
_LINE = re.compile(r"\s*(\d+\.?\d*)\s+(\d+\.?\d*)\s+A:\s*([A-Za-z][A-Za-z ]*),(.*)")
_NOT_SPOKEN = ("(", "Emotion category")


def read(folder: Folder) -> pd.DataFrame:
    recordings, transcripts = _sessions(folder.recordings()), _sessions(folder.ending(".txt"))
    refuse("recordings are missing", sorted(transcripts.keys() - recordings.keys()))
    refuse("transcripts are missing", sorted(recordings.keys() - transcripts.keys()))
    rows = [
        {"id": f"{stem}_{number:04}", "file": recordings[stem], "speaker": stem[:2], **utterance}
        for stem, path in sorted(transcripts.items())
        for number, line in enumerate(Path(path).read_text(encoding="latin-1").splitlines(), 1)
        if (utterance := _utterance(line))
    ]
    heard = {row["speaker"] for row in rows}
    refuse("speakers are missing", [speaker for speaker in _SPEAKERS if speaker not in heard])
    return pd.DataFrame(rows)


def _sessions(files: dict[str, str]) -> dict[str, str]:
    return {stem.lower(): path for stem, path in files.items() if stem[:2].lower() in _SPEAKERS}


def _utterance(line: str) -> dict[str, str | float] | None:
    if "[MISC]" in line or not (match := _LINE.match(line)):
        return None
    start, end, label, text = (group.strip() for group in match.groups())
    if text.startswith(_NOT_SPOKEN) or label.startswith(_NOT_SPOKEN):
        return None
    emotion = "anger" if label.lower() == "hot anger" else label
    return {"start": float(start), "end": float(end), "emotion": emotion, "text": text}
