"""Pictures of results, narrow enough for a phone."""

import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from emohelp.corpora.paths import readable
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.evaluation.scores import Evaluation
from emohelp.report.style import canvas, colours
from emohelp.report.text import row_percentages

_MARKERS = "osD^v<>P"


def heatmap(axes: Axes, table: pd.DataFrame, *, low: float = 0, high: float = 100) -> None:
    """A table of percentages as shaded cells, with their numbers where those fit."""
    table = table.astype(float).rename(index=_short, columns=_short)
    cells = {"annot": table.shape[1] <= 12, "fmt": ".0f", "xticklabels": True, "yticklabels": True}
    sns.heatmap(table, ax=axes, cmap="Blues", vmin=low, vmax=high, cbar=False, **cells)
    tilt = {"rotation": 35, "ha": "right"} if max(map(len, table.columns)) > 4 else {"rotation": 0}
    axes.set_xticklabels(table.columns, rotation_mode="anchor", **tilt)
    axes.set_yticklabels(table.index, rotation=0)
    axes.tick_params(length=0)


def confusions(results: Mapping[str, Result | pd.DataFrame]) -> Figure:
    """Confusion matrices, one under another, in per cent of each true class.

    A result for ratings has none, so it is drawn by :func:`agreement`.
    """
    if rated := {name: r for name, r in results.items() if isinstance(r, Ratings)}:
        return agreement(rated)
    tables: dict[str, pd.DataFrame] = {
        n: row_percentages(r) if isinstance(r, Evaluation) else r for n, r in results.items()
    }
    height = sum(1.3 + 0.3 * len(table) for table in tables.values())
    figure, panels = canvas(len(tables), height=height, squeeze=False)
    for axes, (title, table) in zip(panels[:, 0], tables.items(), strict=True):
        heatmap(axes, table)
        axes.set(title=title, xlabel="predicted (% of the row)", ylabel="true class")
    return figure


def agreement(results: Mapping[str, Ratings]) -> Figure:
    """Each clip's predicted rating against its true one, with a panel for each result."""
    figure, panels = canvas(len(results), height=3 * len(results), squeeze=False)
    for axes, (title, result) in zip(panels[:, 0], results.items(), strict=True):
        truth, said = result.truth, result.predictions.predicted
        sns.scatterplot(x=truth, y=said, ax=axes, s=14, alpha=0.5, linewidth=0, rasterized=True)
        axes.axline((truth.mean(), truth.mean()), slope=1, color="black", linewidth=0.8)
        axes.set(title=title, xlabel=f"rated {result.target}", ylabel=f"predicted {result.target}")
    return figure


def intervals(
    results: Mapping[str, Mapping[str, Result]],
    metric: str | Mapping[str, str],
    label: str,
    *,
    mark: float | None = None,
) -> Figure:
    """A line for each group of ``results``, with a dot and a 95 % interval for each member.

    ``metric`` is one for all, or one for each group, and is drawn in per cent but for ``"ccc"``.
    ``label`` names the axis, and ``mark`` draws a dotted line.
    """
    members = list(dict.fromkeys(name for group in results.values() for name in group))
    names = [textwrap.fill(name, 18) for name in results]
    lines = max((name.count("\n") + 1 for name in names), default=1)
    pitch = max(0.16 + 0.1 * len(members), 0.06 + 0.15 * lines)
    figure, axes = canvas(height=1.1 + len(results) * pitch)
    for place, (member, colour) in enumerate(colours(members).items()):
        for line, (name, group) in enumerate(results.items()):
            if member in group:
                measured = metric if isinstance(metric, str) else metric[name]
                scale = 1 if measured == "ccc" else 100
                height = line + 0.8 * ((place + 0.5) / len(members) - 0.5)
                span = scale * np.array(group[member].interval(measured))
                axes.plot(span, [height] * 2, color=colour, linewidth=1.2)
                score = scale * group[member].score(measured)
                axes.plot(score, height, _MARKERS[place % 8], color=colour, ms=4.5, label=member)
    for line in range(0, len(results), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#f2f2f2", zorder=0)
    if mark is not None:
        axes.axvline(mark, color="black", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(results)), names)
    axes.set(xlabel=textwrap.fill(label, 44), ylim=(len(results) - 0.5, -0.5))
    axes.grid(axis="x", color="#dddddd", linewidth=0.6)
    if len(members) > 1:
        dots = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
        figure.legend(dots.values(), dots, loc="outside upper center", ncols=3)
    return figure


def curves(axes: Axes, table: pd.DataFrame, *, log: bool = False) -> None:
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
        axes.set(
            title=readable(Path(file).name), xlabel="time (s)", ylabel="probability", ylim=(0, 1)
        )
        axes.set_xlim(left=0)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _short(label: object) -> str:
    return str(label) if len(str(label)) <= 24 else str(label)[:23] + "…"
