"""The auditory gist: each feature map's mean over the cells of a grid (Kalinli, Eq. 3)."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numba import njit

from emohelp.attention import maps
from emohelp.attention.cochlea import CHANNELS, FRAME_RATE


class Scene:
    """An utterance's compressed spectrogram and feature maps, with silence around them.

    Windows around neighbouring syllables overlap by about 80 %, so the maps are made once for the
    utterance and each window is cut from them. ``window`` in seconds sets the number of scales.
    """

    def __init__(self, image: np.ndarray, *, window: float = 1.0) -> None:
        scales = maps.scale_count(window)
        self.frames = len(image)
        self.margin = int(np.ceil(window * FRAME_RATE / 2))
        step = 2 ** (scales - 1)
        length = -(-(self.frames + 2 * self.margin) // step) * step
        self.image = np.zeros((length, CHANNELS), np.float32)
        self.speech = self.image[self.margin : self.margin + self.frames]
        self.speech[:] = image
        self.maps = maps.feature_maps(self.image, scales)

    def gist(
        self,
        centres: np.ndarray,
        *,
        window: float = 1.0,
        grid: tuple[int, int] = (16, 10),
        of: Iterable[np.ndarray] | None = None,
    ) -> np.ndarray:
        """The gist of a window around each of ``centres`` (seconds): (windows, maps, time, bands).

        ``grid`` is (frequency bands, time steps). ``of`` picks stacks of maps, by default all.
        """
        bands, steps = grid
        seconds = np.asarray(centres)[:, None] + window * np.linspace(-0.5, 0.5, steps + 1)
        edges = (seconds * FRAME_RATE + self.margin) / len(self.image)
        stacks = self.maps.values() if of is None else of
        return np.concatenate([grid_means(stack, edges, bands) for stack in stacks], axis=1)


def grid_means(stack: np.ndarray, edges: np.ndarray, bands: int) -> np.ndarray:
    """Eq. 3 for maps shaped (maps, time, frequency). A cell on a border counts by its area.

    ``edges`` is (windows, steps + 1), in fractions of the maps' length.
    """
    return _time_means(band_means(stack, bands), edges * stack.shape[1])


def band_means(images: np.ndarray, bands: int) -> np.ndarray:
    """Means over equal parts of the last axis, which is frequency."""
    return images @ _band_weights(images.shape[-1], bands)


@cache
def _band_weights(channels: int, bands: int) -> np.ndarray:
    covered = np.clip(np.linspace(0, channels, bands + 1) - np.arange(channels)[:, None], 0, 1)
    return (np.diff(covered, axis=1) * bands / channels).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def _time_means(stack: np.ndarray, edges: np.ndarray) -> np.ndarray:
    count, frames, bands = stack.shape
    means = np.zeros((len(edges), count, edges.shape[1] - 1, bands), np.float32)
    for window in range(len(edges)):
        for step in range(edges.shape[1] - 1):
            start, end = edges[window, step], edges[window, step + 1]
            for t in range(max(int(start), 0), min(int(np.ceil(end)), frames)):
                share = np.float32((min(t + 1, end) - max(t, start)) / (end - start))
                for index in range(count):
                    for band in range(bands):
                        means[window, index, step, band] += share * stack[index, t, band]
    return means
