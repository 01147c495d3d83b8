"""nEMO. A name is speaker_emotion_sentence."""

import pandas as pd

from emohelp.corpora.folder import Folder

_SUBSET = r".*_(?:anger|happiness|neutral|sadness)_(?:[1-9]|10)"


def read(folder: Folder) -> pd.DataFrame:
    listing = pd.read_csv(folder.file("data.tsv"), sep="\t")
    stems = listing["file_id"].str.removesuffix(".wav")
    return pd.DataFrame(
        {
            "id": stems,
            "speaker": listing["speaker_id"].str.strip(),
            "emotion": listing["emotion"],
            "sex": listing["gender"],
            "part": stems.str.fullmatch(_SUBSET).map({True: "subset", False: ""}),
        }
    )


def annotate(table: pd.DataFrame, folder: Folder) -> pd.DataFrame:
    return table.assign(sentence=table["id"].str.split("_").str[-1])
