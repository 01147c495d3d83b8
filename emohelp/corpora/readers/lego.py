"""LEGOv2: calls to a bus information line. It has no speaker ids, so the call stands for one.

Written from the public documentation, and not checked on the real files.
"""

import pandas as pd

from emohelp.corpora.folder import Folder, refuse

_COLUMNS = {0: "speaker", 2: "text", 54: "path", 55: "emotion"}
_EMOTIONS = {
    "neutral": "neutral",
    "friendly": "friendly",
    "slightlyAngry": "anger",
    "angry": "anger",
    "veryAngry": "anger",
}
_NULL = ("", "N", "\\N")  # the parser takes the backslash of \N for an escape
_TURNS = 4243  # with audio and one of the labels above


def read(folder: Folder) -> pd.DataFrame:
    listing = folder.file("interactions.csv")
    turns = pd.read_csv(
        listing,
        sep=";",
        header=None,
        usecols=list(_COLUMNS),
        dtype=str,
        keep_default_na=False,
        escapechar="\\",
        encoding="latin-1",
    ).rename(columns=_COLUMNS)
    turns = turns.mask(turns.isin(_NULL), "")
    turns["id"] = turns["speaker"] + "_" + turns.groupby("speaker").cumcount().astype(str)
    turns["emotion"] = turns["emotion"].map(_EMOTIONS)
    turns = turns[turns["emotion"].notna() & (turns["path"] != "")]

    # By path, not by stem alone: every call numbers its turns afresh.
    paths = [listing.parents[2] / "audio" / path.lstrip("/") for path in turns["path"]]
    recordings = {parent: Folder(parent).recordings() for parent in {path.parent for path in paths}}
    turns = turns.assign(file=[recordings[path.parent].get(path.stem, "") for path in paths])
    found = turns["file"] != ""
    if found.sum() < _TURNS:  # a whole copy may list turns whose audio was never published
        refuse("recordings are missing", turns["path"][~found].tolist())
    return turns[found].reset_index(drop=True)
