"""One look for all figures, in the Okabe-Ito colours, which colour-blind readers can tell apart."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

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
    "encoder": "#CC79A7",
}
_SETTINGS: Any = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9.5,
    "image.cmap": "magma",
    "legend.frameon": False,
    "text.parse_math": False,  # a label with dollar signs is text
}


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each name. Emotions and systems keep theirs throughout the book."""
    names = list(names)
    taken = {_KEPT.get(name) for name in names}
    spare = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
    return {name: _KEPT.get(name) or next(spare) for name in names}


def canvas(
    rows: int = 1, columns: int = 1, *, height: float = 3, **options: Any
) -> tuple[Any, Any]:
    """A figure as wide as the page, and its axes, as ``plt.subplots`` gives them."""
    matplotlib.rcParams.update(_SETTINGS)
    figure = Figure(figsize=(options.pop("width", 7.2), height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)
