"""One look for all figures: seaborn's, in colours that colour-blind readers can tell apart."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import seaborn as sns
from matplotlib.figure import Figure

# Inches. On a phone of 390 px, 10-point text in a figure of this width is still 10 px high.
WIDTH = 5.0
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
_KEPT = {
    "anger": "#D55E00",
    "happiness": "#E69F00",
    "sadness": "#0072B2",
    "neutral": "#999999",
    "boredom": "#009E73",
    "fear": "#CC79A7",
    "disgust": "#000000",
    "calm": "#56B4E9",
    "non-anger": "#56B4E9",
    "gist": "#009E73",
    "prosody": "#E69F00",
    "compare": "#999999",
    "light": "#0072B2",
    "standard": "#D55E00",
    "encoder": "#CC79A7",
    "large": "#000000",
}
_SETTINGS = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize"], 10),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 9),
    "legend.title_fontsize": 9,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
    "legend.frameon": False,
    "image.cmap": "magma",
    "text.parse_math": False,  # a label with dollar signs is text
}


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each name. Emotions and systems keep theirs throughout the book."""
    names = list(names)
    taken = {_KEPT.get(name) for name in names}
    spare = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
    return {name: _KEPT.get(name) or next(spare) for name in names}


def canvas(
    rows: int = 1, columns: int = 1, *, height: float = 3, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """A figure that a phone can show, and its axes, as ``plt.subplots`` gives them."""
    sns.set_theme("paper", "ticks", PALETTE, font="DejaVu Sans", rc=_SETTINGS)
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)
