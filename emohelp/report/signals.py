"""Pictures of sound, and of what the two papers' front ends make of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from emohelp.attention import maps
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
_CONTOUR_LABELS = {
    "pitch": "pitch\n(st re 100 Hz)",
    "intensity": "intensity\n(dB)",
    "loudness": "loudness\n(relative)",
    "centroid": "centroid\n(Hz)",
    "hnr": "HNR\n(dB)",
}


def spectrogram(axes: Any, image: np.ndarray, *, start: float = 0) -> None:
    """An image shaped (frames, 128 channels), on axes of seconds and hertz."""
    extent = (start, start + len(image) / FRAME_RATE, 0, CHANNELS)
    axes.imshow(image.T, origin="lower", aspect="auto", extent=extent)
    ticks = (250, 500, 1000, 2000, 4000)
    axes.set_yticks(np.interp(ticks, CENTRES, np.arange(CHANNELS) + 0.5), ticks)
    axes.set(xlabel="time (s)", ylabel="frequency (Hz)")


def waveform(axes: Any, samples: np.ndarray) -> None:
    """Samples at 16 kHz."""
    axes.plot(np.arange(len(samples)) / RATE, samples, linewidth=0.4)
    axes.set(xlim=(0, len(samples) / RATE), ylabel="amplitude")


def thumbnails(rows: Mapping[str, np.ndarray], *, panels: Any = None, reach: float = 0) -> Figure:
    """A row of five images, one for each feature, for each stack. Time runs right, frequency up.

    With ``reach``, all share one scale of blue to red between its negative and itself.
    """
    if panels is None:
        _, panels = canvas(len(rows), 5, height=0.6 + 1.05 * len(rows), squeeze=False)
    for line, (name, stack) in zip(panels, rows.items(), strict=True):
        for axes, image in zip(line, stack, strict=True):
            shades: dict[str, Any] = {"cmap": "gray" if name.startswith("receptive") else "magma"}
            if reach:
                shades = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
            axes.imshow(image.T, origin="lower", aspect="auto", interpolation="nearest", **shades)
            axes.set(xticks=[], yticks=[])
        line[0].set_ylabel(name)
    for axes, title in zip(panels[0], FEATURE_TITLES, strict=True):
        axes.set_title(title)
    panels[-1, 2].set_xlabel("in each panel, time runs right and frequency up")
    return panels[0, 0].figure


def attention_model(scene: Scene, centre: float, window: float, grid: tuple[int, int]) -> Figure:
    """Kalinli's Fig. 1, for the window around ``centre`` seconds."""
    figure, axes = canvas(height=8.4)
    axes.remove()
    top, middle, bottom = figure.subfigures(3, height_ratios=(1.9, 5, 1.5))
    spectrogram(axes := top.subplots(), scene.speech)
    axes.axvspan(centre - window / 2, centre + window / 2, fill=False, edgecolor="white", lw=2)
    axes.set(title="auditory spectrogram, and one window", xlim=(0, scene.frames / FRAME_RATE))
    pair, stack = next(iter(scene.maps.items()))
    edges = (centre + np.array([-0.5, 0.5]) * window) * FRAME_RATE + scene.margin
    first, last = (edges / 2).astype(int)
    gist = scene.gist(np.array([centre]), window=window, grid=grid)[0]
    rows = {
        "receptive\nfield": maps.receptive_fields(),
        "feature\nat scale 2": maps.features_by_scale(scene.image, 2)[2][:, first:last],
        "feature map\n|{} − {}|".format(*pair): stack[:, first:last],
        "gist\n{} × {}".format(*grid): gist[:5],
    }
    thumbnails(rows, panels=middle.subplots(len(rows), 5))
    (axes := bottom.subplots()).plot(gist.ravel(), linewidth=0.4)
    axes.set(title=f"all {len(gist)} maps as one vector", xlabel="position", ylabel="gist")
    return figure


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
