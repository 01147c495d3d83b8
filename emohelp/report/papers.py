"""The two papers' published figures, from ``data_manifests/papers.yml``."""

from functools import cache
from typing import Any

import pandas as pd
import yaml

from emohelp.environment import BUNDLE


@cache
def published(paper: str) -> dict[str, Any]:
    """The figures of ``"kalinli"`` or ``"polzehl"``, in per cent."""
    text = (BUNDLE / "data_manifests" / "papers.yml").read_text(encoding="utf-8")
    return yaml.safe_load(text)[paper]


def kalinli_confusion(protocol: str, language: str) -> pd.DataFrame:
    """One of Tables 4 to 8."""
    paper = published("kalinli")
    return pd.DataFrame(paper["confusion"][protocol][language], paper["classes"], paper["classes"])


def polzehl_table() -> pd.DataFrame:
    """Table 1, with a row for each corpus and source."""
    paper = published("polzehl")
    rows = {
        (corpus, source): scores
        for corpus, sources in paper["table"].items()
        for source, scores in sources.items()
    }
    return pd.DataFrame(rows, paper["columns"]).T
