"""Pictures of sound, and of what the two papers' front ends make of it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from emohelp.attention.cochlea import CENTRES, CHANNELS, FRAME_RATE
from emohelp.attention.gist import Scene
from emohelp.audio import RATE
from emohelp.report.style import canvas, colours

FEATURE_TITLES = (
    "intensity",
    "frequency\ncontrast",
    "temporal\ncontrast",
    "rising\n45°",
    "falling\n135°",
)
_HERTZ = (250, 500, 1000, 2000, 4000)
_CONTOUR_LABELS = {
    "pitch": "pitch\n(st re 100 Hz)",
    "intensity": "intensity\n(dB)",
    "loudness": "loudness\n(relative)",
    "centroid": "centroid\n(Hz)",
    "hnr": "HNR\n(dB)",
}


def spectrogram(axes: Axes, image: np.ndarray, *, start: float = 0) -> None:
    """An image shaped (frames, 128 channels), on axes of seconds and hertz."""
    extent = (start, start + len(image) / FRAME_RATE, 0, CHANNELS)
    axes.imshow(image.T, origin="lower", aspect="auto", extent=extent)
    axes.set_yticks(np.interp(_HERTZ, CENTRES, np.arange(CHANNELS) + 0.5), map(str, _HERTZ))
    axes.set(xlabel="time (s)", ylabel="frequency (Hz)")


def waveform(axes: Axes, samples: np.ndarray) -> None:
    """Samples at 16 kHz."""
    axes.plot(np.arange(len(samples)) / RATE, samples, linewidth=0.4)
    axes.set(xlim=(0, len(samples) / RATE), ylabel="amplitude")


def speech_of(scene: Scene, stack: np.ndarray) -> np.ndarray:
    """Maps of any scale, shaped (maps, time, frequency), without the silence around the speech."""
    factor = len(scene.image) / stack.shape[1]
    return stack[:, int(scene.margin / factor) : int((scene.margin + scene.frames) / factor) + 1]


def tiles(columns: Mapping[str, np.ndarray], *, panels: np.ndarray | None = None) -> Figure:
    """A column of five images, one for each feature, for each stack. Dark is strong."""
    if panels is None:
        _, panels = canvas(5, len(columns), height=5.2, squeeze=False)
    for column, (name, stack) in zip(panels.T, columns.items(), strict=True):
        for axes, image in zip(column, stack, strict=True):
            # Scaled to its highest peak, a map would be nearly blank.
            shades = {"cmap": "magma_r", "vmax": np.percentile(image, 98)}
            shades = {"cmap": "gray"} if name == "field" else shades
            axes.imshow(image.T, origin="lower", aspect="auto", interpolation="nearest", **shades)
            axes.set(xticks=[], yticks=[])
        column[0].set_title(name)
    for axes, title in zip(panels[:, 0], FEATURE_TITLES, strict=True):
        axes.set_ylabel(title)
    panels[-1, -1].set_xlabel("time →, frequency ↑")
    return panels[0, 0].figure


def responses(fields: np.ndarray, answers: np.ndarray) -> Figure:
    """Each receptive field beside its answer to a sound."""
    _, panels = canvas(5, 2, height=5.2, width_ratios=(1, 4))
    return tiles({"field": fields, "response": answers}, panels=panels)


def attention_model(scene: Scene, centre: float, window: float, gist: np.ndarray) -> Figure:
    """Kalinli's Fig. 1, for the window around ``centre`` seconds, whose grids are ``gist``."""
    figure, axes = canvas(height=8)
    axes.remove()
    layout = figure.add_gridspec(3, height_ratios=(1.9, 4.8, 1.4))
    cells = [layout[row] for row in range(3)]
    top, middle, bottom = map(figure.add_subfigure, cells)
    spectrogram(axes := top.subplots(), scene.speech)
    axes.axvspan(centre - window / 2, centre + window / 2, fill=False, edgecolor="C5", lw=2.5)
    axes.set(title="auditory spectrogram, and one window", xlim=(0, scene.frames / FRAME_RATE))
    edges = (centre + np.array([-0.5, 0.5]) * window) * FRAME_RATE + scene.margin
    first, last = (edges / 2).astype(int)
    finest = next(iter(scene.maps.values()))[:, first:last]
    tiles({"feature map": finest, "its gist": gist[:5]}, panels=middle.subplots(5, 2))
    (axes := bottom.subplots()).plot(gist.ravel(), linewidth=0.4)
    axes.set(title=f"all {len(gist)} maps as one vector", xlabel="position", ylabel="gist")
    return figure


def profiles(classes: Mapping[str, np.ndarray]) -> Figure:
    """Each class's values by feature and band, with a panel for each of the first three features."""
    figure, panels = canvas(3, height=5.4, sharex=True, sharey=True)
    for number, axes in enumerate(panels):
        _over_bands(axes, pd.DataFrame({name: rows[number] for name, rows in classes.items()}).T)
        axes.set(title=FEATURE_TITLES[number].replace("\n", " "), ylabel="deviations")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def spectra(corpora: Mapping[str, pd.DataFrame], dashed: pd.Series, label: str) -> Figure:
    """A panel of each corpus's dB by class and band, with the same dashed line in all."""
    figure, panels = canvas(len(corpora), height=4.8, sharex=True, sharey=True)
    for axes, (title, levels) in zip(panels, corpora.items(), strict=True):
        _over_bands(axes, levels)
        axes.plot(_band_centres(len(dashed)), dashed, "k--", linewidth=2, label=label)
        axes.set(title=title, ylabel="dB")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _band_centres(count: int) -> np.ndarray:
    return np.interp((np.arange(count) + 0.5) * CHANNELS / count, np.arange(CHANNELS), CENTRES)


def _over_bands(axes: Axes, rows: pd.DataFrame) -> None:
    for name, colour in colours(rows.index).items():
        line = {"color": colour, "label": name, "marker": ".", "markeredgewidth": 0}
        sns.lineplot(
            x=_band_centres(rows.shape[1]), y=rows.loc[name].array, ax=axes, legend=False, **line
        )
    axes.set(xscale="log", xlabel="frequency (Hz)")
    axes.set_xticks(_HERTZ, map(str, _HERTZ))
    axes.minorticks_off()


def contours(turns: Mapping[str, dict[str, np.ndarray]]) -> Figure:
    """Polzehl's descriptors, with a column for each named turn. Voiced frames are shaded."""
    figure, panels = canvas(6, len(turns), height=7.4, sharex="col", sharey="row", squeeze=False)
    for column, (name, colour) in zip(panels.T, colours(turns).items(), strict=True):
        turn = turns[name]
        for axes, contour in zip(column, _CONTOUR_LABELS, strict=False):
            axes.plot(turn["time"], turn[contour], color=colour, linewidth=1.2)
            shade = {"color": "#eeeeee", "transform": axes.get_xaxis_transform(), "zorder": 0}
            axes.fill_between(turn["time"], 0, 1, turn["voiced"], **shade)
        for number in (1, 2, 3):
            voiced = np.where(turn["voiced"], turn[f"formant{number}"], np.nan)
            column[-1].plot(turn["time"], voiced, ".", color=colour, ms=2)
        column[0].set_title(name)
        column[-1].set_xlabel("time (s)")
    for axes, label in zip(
        panels[:, 0], [*_CONTOUR_LABELS.values(), "F1 to F3\n(Hz)"], strict=True
    ):
        axes.set_ylabel(label)
    return figure
