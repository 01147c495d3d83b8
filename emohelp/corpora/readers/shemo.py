"""ShEMO's transcripts."""

import json

import pandas as pd

from emohelp.corpora.folder import Folder


def read(folder: Folder) -> pd.DataFrame:
    turns = json.loads(folder.file("shemo.json").read_bytes())
    return pd.DataFrame(
        {
            "id": name,
            "speaker": turn["speaker_id"],
            "emotion": turn["emotion"],
            "sex": turn["gender"],
            "text": turn["transcript"].strip(),
        }
        for name, turn in sorted(turns.items())
    )
