"""URDU. The folder names the emotion, and a name starts with S, the sex and the speaker."""

from pathlib import Path

import pandas as pd

from emohelp.corpora.folder import Folder


def read(folder: Folder) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": stem,
            "speaker": stem.split("_")[0],
            "emotion": Path(path).parent.name,
            "sex": "female" if stem[1] == "F" else "male",
        }
        for stem, path in folder.recordings().items()
    )
