"""Pictures of results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from emohelp.evaluation.scores import Evaluation
from emohelp.report.style import canvas, colours
from emohelp.report.text import row_percentages
from emohelp.storage import replacing

_MARKERS = "osD^v<>P"


def save(figure: Figure, path: str | Path) -> None:
    """Write a figure in the format of its extension."""
    with replacing(path) as draft:
        figure.savefig(draft, dpi=150)


def heatmap(axes: Any, table: pd.DataFrame, *, low: float = 0, high: float = 100) -> None:
    """A table of percentages as shaded cells with their numbers."""
    axes.imshow(table.to_numpy(float), cmap="Blues", vmin=low, vmax=high, aspect="auto")
    for (row, column), value in np.ndenumerate(table.to_numpy(float)):
        if np.isfinite(value):
            ink = "white" if value > low + 0.6 * (high - low) else "black"
            axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=ink)
    tilt = {"rotation": 35, "ha": "right"} if max(map(len, table.columns)) > 4 else {}
    axes.set_xticks(range(table.shape[1]), table.columns, **tilt)
    axes.set_yticks(range(table.shape[0]), table.index)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def confusions(results: Mapping[str, Evaluation | pd.DataFrame]) -> Figure:
    """Confusion matrices side by side, in per cent of each true class."""
    count = len(results)
    figure, row = canvas(1, count, height=3.3, width=min(7.2, 4.2 * count), squeeze=False)
    for axes, (title, result) in zip(row[0], results.items(), strict=True):
        heatmap(axes, row_percentages(result) if isinstance(result, Evaluation) else result)
        axes.set(title=title, xlabel="predicted (% of the row)")
    row[0, 0].set_ylabel("true class")
    return figure


def intervals(
    results: Mapping[str, Mapping[str, Evaluation]],
    metric: str | Mapping[str, str],
    label: str,
    *,
    mark: float | None = None,
) -> Figure:
    """A line for each group of ``results``, with a dot and a 95 % interval for each member.

    ``metric`` is one for all, or one for each group. ``label`` names the axis, and ``mark``
    draws a dotted line.
    """
    members = list(dict.fromkeys(name for group in results.values() for name in group))
    figure, axes = canvas(height=1.1 + len(results) * (0.16 + 0.1 * len(members)))
    for place, (member, colour) in enumerate(colours(members).items()):
        for line, (name, group) in enumerate(results.items()):
            if member in group:
                measured = metric if isinstance(metric, str) else metric[name]
                height = line + 0.8 * ((place + 0.5) / len(members) - 0.5)
                span = 100 * np.array(group[member].interval(measured))
                axes.plot(span, [height] * 2, color=colour, linewidth=1.2)
                score = 100 * group[member].score(measured)
                axes.plot(score, height, _MARKERS[place % 8], color=colour, ms=4.5, label=member)
    for line in range(0, len(results), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#f2f2f2", zorder=0)
    if mark is not None:
        axes.axvline(mark, color="black", linestyle=":", linewidth=1)
    axes.set_yticks(
        range(len(results)),
        [name.replace(", ", ",\n") if len(name) > 20 else name for name in results],
    )
    axes.set(xlabel=label, ylim=(len(results) - 0.5, -0.5))
    axes.grid(axis="x", color="#dddddd", linewidth=0.6)
    if len(members) > 1:
        dots = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
        figure.legend(
            dots.values(),
            dots,
            loc="outside upper center",
            ncols=6,
            columnspacing=0.8,
            handletextpad=0.1,
        )
    return figure


def curves(axes: Any, table: pd.DataFrame, *, log: bool = False) -> None:
    """A line for each column of fractions, in per cent, against the index."""
    for place, (name, colour) in enumerate(colours(table.columns).items()):
        marker = _MARKERS[place % 8]
        axes.plot(table.index, 100 * table[name], marker=marker, ms=4, color=colour, label=name)
    if log:
        axes.set_xscale("log")
        axes.set_xticks(table.index, map(str, table.index))
        axes.minorticks_off()
    axes.grid(axis="y", color="#dddddd", linewidth=0.6)


def timeline(table: pd.DataFrame) -> Figure:
    """Each stretch of speech as a bar, split by its probabilities: a panel for each recording."""
    classes = [name.removeprefix("p_") for name in table if name.startswith("p_")]
    recordings = table.groupby("file", sort=False)
    figure, panels = canvas(len(recordings), height=0.6 + 1.8 * len(recordings), squeeze=False)
    for axes, (file, rows) in zip(panels[:, 0], recordings, strict=True):
        floor = np.zeros(len(rows))
        for name, colour in colours(classes).items():
            share = rows[f"p_{name}"].to_numpy()
            bars = {"align": "edge", "color": colour, "label": name}
            axes.bar(rows.start, share, rows.end - rows.start, floor, **bars)
            floor = floor + share
        axes.set(title=Path(file).name, xlabel="time (s)", ylabel="probability", ylim=(0, 1))
        axes.set_xlim(left=0)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
