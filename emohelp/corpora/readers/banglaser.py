"""BanglaSER. A name is 03-01-emotion-intensity-statement-take-actor; three start with 01-01."""

import pandas as pd

from emohelp.corpora.folder import Folder

_EMOTIONS = {"01": "happiness", "02": "sadness", "03": "anger", "04": "surprise", "05": "neutral"}
_UNUSABLE = {"03-01-05-01-01-03-03"}
_REPEATS = {"03-01-01-01-03-03-15", "03-01-01-01-01-03-17"}  # byte for byte their first takes


def read(folder: Folder) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": stem,
            "speaker": stem[-2:],
            "emotion": _EMOTIONS[stem[6:8]],
            "sex": "male" if int(stem[-2:]) % 2 else "female",
        }
        for stem in folder.recordings()
        if stem not in _UNUSABLE | _REPEATS
    )


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    return table.assign(sentence=table["id"].str[12:14])
