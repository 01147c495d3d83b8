"""RAVDESS speech. A name is 03-01-emotion-intensity-statement-repetition-actor."""

from itertools import product

import pandas as pd

from emohelp.corpora.folder import Folder

_EMOTIONS = ("neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise")


def read(folder: Folder) -> pd.DataFrame:
    """The design is complete, so the list needs no files."""
    design = product(range(1, 9), (1, 2), (1, 2), (1, 2), range(1, 25))
    return pd.DataFrame(
        {
            "id": f"03-01-{emotion:02}-{intensity:02}-{statement:02}-{take:02}-{actor:02}",
            "speaker": f"{actor:02}",
            "emotion": _EMOTIONS[emotion - 1],
            "sex": "male" if actor % 2 else "female",
            "part": "subset" if emotion <= 5 else "",
        }
        for emotion, intensity, statement, take, actor in design
        if (emotion, intensity) != (1, 2)  # neutral has no strong form
    )


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    return table.assign(sentence=table["id"].str[12:14])
