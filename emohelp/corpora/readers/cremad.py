"""CREMA-D. A name is actor_sentence_emotion_level."""

import pandas as pd

from emohelp.corpora.folder import Folder

_SILENT = "1076_MTI_SAD_XX"
_SUBSET_EMOTIONS = {"ANG", "HAP", "NEU", "SAD"}
_SUBSET_LAST_ACTOR = 1020


def read(folder: Folder) -> pd.DataFrame:
    sexes = pd.read_csv(folder.file("VideoDemographics.csv"), index_col="ActorID")["Sex"]
    rows = []
    for stem in pd.read_csv(folder.file("summaryTable.csv"))["FileName"]:
        actor, _, emotion, _ = stem.split("_")
        in_subset = emotion in _SUBSET_EMOTIONS and int(actor) <= _SUBSET_LAST_ACTOR
        if stem != _SILENT:
            rows.append((stem, actor, emotion, sexes[int(actor)].lower(), "subset" * in_subset))
    return pd.DataFrame(rows, columns=["id", "speaker", "emotion", "sex", "part"])


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    return table.assign(text=table["id"].str[5:8])
