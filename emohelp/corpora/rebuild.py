"""Rebuild a table in ``data_manifests/``: ``python -m emohelp.corpora.rebuild NAME FOLDER``."""

import sys
from pathlib import Path

import pandas as pd

from emohelp.corpora.catalogue import Corpus, lookup
from emohelp.corpora.folder import Folder
from emohelp.corpora.verification import duration, read_labels, sha256


def tabulate(corpus: Corpus, root: Path) -> pd.DataFrame:
    """The facts about a trusted copy. Words are not facts: no ``text`` is kept."""
    folder = Folder(root)
    table = read_labels(corpus, folder).drop(columns="text", errors="ignore")
    if corpus.has_audio:
        table = table.sort_values("id").join(_measure(folder), on="id")
    return table.round(3)


def _measure(folder: Folder) -> pd.DataFrame:
    # A converted copy describes the makers' files in originals.csv.
    if listing := folder.ending(".csv").get("originals"):
        originals = pd.read_csv(listing)
        originals.index = [Path(path).stem for path in originals["path"]]
        seconds = originals["frames"] / originals["sample_rate"]
        return pd.DataFrame({"seconds": seconds, "sha256": originals["sha256"]})
    files = pd.Series(folder.recordings())
    return pd.DataFrame({"seconds": files.map(duration), "sha256": files.map(sha256)})


if __name__ == "__main__":
    chosen = lookup(sys.argv[1])
    tabulate(chosen, Path(sys.argv[2])).to_csv(chosen.table_path, index=False, lineterminator="\n")
