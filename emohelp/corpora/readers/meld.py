"""MELD's text. Six characters speak most of it, so the dialogue stands for the speaker."""

import pandas as pd

from emohelp.corpora.folder import Folder


def read(folder: Folder) -> pd.DataFrame:
    tables = []
    for split in ("train", "dev", "test"):
        turns = pd.read_csv(folder.file(f"{split}_sent_emo.csv"), dtype=str, keep_default_na=False)
        dialogue = split + turns["Dialogue_ID"]  # each split counts from 0
        columns = {
            "id": dialogue + "_" + turns["Utterance_ID"],
            "speaker": dialogue,
            "emotion": turns["Emotion"],
            "text": turns["Utterance"],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
