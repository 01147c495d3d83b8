"""CREMA-D. A name is actor_sentence_emotion_level."""

import pandas as pd

from emohelp.corpora.folder import Folder

_SILENT = "1076_MTI_SAD_XX"
_SUBSET_EMOTIONS = {"ANG", "HAP", "NEU", "SAD"}
_SUBSET_LAST_ACTOR = 1020


def read(folder: Folder) -> pd.DataFrame:
    sexes = pd.read_csv(folder.file("VideoDemographics.csv"), index_col="ActorID")["Sex"]
    votes = pd.read_csv(folder.file("tabulatedVotes.csv"), index_col=0)
    by_voice = votes.index // 100_000 == 1  # 2 is the face alone, and 3 is both
    rows = []
    for clip in votes[by_voice & (votes["fileName"] != _SILENT)].to_dict("records"):
        actor, _, emotion, _ = clip["fileName"].split("_")
        in_subset = emotion in _SUBSET_EMOTIONS and int(actor) <= _SUBSET_LAST_ACTOR
        rows.append(
            {
                "id": clip["fileName"],
                "speaker": actor,
                "emotion": emotion,
                "sex": sexes[int(actor)].lower(),
                "listeners": clip[emotion[0]] / clip["numResponses"],
                "part": "subset" if in_subset else "",
            }
        )
    return pd.DataFrame(rows)


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    sentences = table["id"].str[5:8]
    return table.assign(text=sentences, sentence=sentences)
