"""EmoTale. A name is language_speaker_emotion_sentence."""

import pandas as pd

from emohelp.corpora.folder import Folder

_EMOTIONS = {"A": "anger", "B": "boredom", "H": "happiness", "N": "neutral", "S": "sadness"}
_ADULT = 18


def read(folder: Folder) -> pd.DataFrame:
    people = pd.read_csv(folder.file("speaker_info.csv"), index_col="speaker")
    votes = pd.read_csv(folder.file("annotations.csv"), index_col="file").filter(like="_cat")
    rows = []
    for name, heard in votes.iterrows():
        language, speaker, emotion, _ = name.split("_")
        person = people.loc[int(speaker)]
        if person["age"] >= _ADULT:
            rows.append(
                {
                    "id": name.removesuffix(".wav"),
                    "speaker": speaker,
                    "emotion": _EMOTIONS[emotion],
                    "sex": "female" if person["gender"] == "F" else "male",
                    "listeners": (heard == emotion).mean(),
                    "part": language,
                }
            )
    return pd.DataFrame(rows)
