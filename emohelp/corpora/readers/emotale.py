"""EmoTale. A name is language_speaker_emotion_sentence."""

import pandas as pd

from emohelp.corpora.folder import Folder, refuse

_EMOTIONS = {"A": "anger", "B": "boredom", "H": "happiness", "N": "neutral", "S": "sadness"}
_ADULT = 18
SCALES = {"arousal": "A", "valence": "V"}
RATERS = (1, 2, 3)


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


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    """The sentence, and the ratings from 1 to 5, which are the makers' and so not committed."""
    marks = pd.read_csv(folder.file("annotations.csv"), index_col="file")
    marks = marks.reindex(table["id"] + ".wav").set_axis(table.index)
    table = table.assign(sentence=table["id"].str.split("_").str[-1])
    for scale, letter in SCALES.items():
        own = marks.reindex(columns=[f"a{rater}_{letter}" for rater in RATERS])
        own = own.apply(pd.to_numeric, errors="coerce")
        refuse(f"{scale} ratings are missing", table["id"][own.isna().all(axis=1)].tolist())
        table[scale] = own.mean(axis=1)
        table[[f"{scale}_{rater}" for rater in RATERS]] = own
    return table
