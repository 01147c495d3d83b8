"""The two papers' published figures, from ``data_manifests/papers.yml``, and ours beside them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import pandas as pd
import yaml
from matplotlib.figure import Figure

from emohelp.environment import BUNDLE
from emohelp.evaluation.scores import Evaluation
from emohelp.report.figures import heatmap
from emohelp.report.style import canvas
from emohelp.report.text import row_percentages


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


def confusions(results: Mapping[str, Evaluation | pd.DataFrame]) -> Figure:
    """Confusion matrices two abreast, with classes shortened so that a phone can show them."""
    lines = -(-len(results) // 2)
    figure, panels = canvas(lines, 2, height=2.6 * lines, squeeze=False)
    for axes, (title, result) in zip(panels.flat, results.items(), strict=False):
        shares = row_percentages(result) if isinstance(result, Evaluation) else result
        short = {name: name[:3] for name in shares.columns}
        distinct = len(set(short.values())) == len(short)
        heatmap(axes, shares.rename(index=short, columns=short) if distinct else shares)
        axes.set(title=title, xlabel="answer")
    for axes in panels[:, 0]:
        axes.set_ylabel("true class")
    for axes in panels.flat[len(results) :]:
        axes.remove()
    return figure
