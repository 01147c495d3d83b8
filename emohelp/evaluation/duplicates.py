"""Find copies of a recording, also when they were re-encoded, trimmed or made louder.

The fingerprint follows Haitsma and Kalker (ISMIR 2002): for each frame, whether the difference in
energy between neighbouring bands rose or fell. Two takes of a sentence share little over half of
those bits, and two copies of one take nearly all.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from emohelp.audio import RATE

_RATE, _WINDOW, _HOP = 4000, 512, 32
# 33 bands inside the telephone's, which every codec keeps.
_EDGES = np.round(np.geomspace(300, 1850, 34) * _WINDOW / _RATE).astype(int)
_LAG = 3  # frames between the two spectra that a bit compares
_LOUD = 10 ** (-25 / 10)  # quieter frames, against the loudest, are mostly a codec's noise
_KEYS = (0x00FFFFFF, 0xFFFFFF00)  # frames that agree in either set of bits are worth a look
_NEIGHBOURS = 8
_FEWEST_FRAMES = 25
_SAME_BITS = 0.72  # retakes in EMO-DB, RAVDESS and CREMA-D stay under 0.69


def fingerprint(samples: np.ndarray) -> np.ndarray:
    """32 bits for every 8 ms of audio at 16 kHz, which are all 0 where it is quiet."""
    low = np.pad(soxr.resample(samples.astype(np.float32), RATE, _RATE), _WINDOW)
    frames, taper = (
        sliding_window_view(low, _WINDOW)[::_HOP],
        np.hanning(_WINDOW).astype(np.float32),
    )
    blocks = np.array_split(frames, 1 + len(frames) // 4096)
    power = (np.abs(fft.rfft(block * taper)) ** 2 for block in blocks)
    bands = np.concatenate([np.add.reduceat(block, _EDGES, axis=1)[:, :-1] for block in power])
    slopes = np.diff(np.log(bands + 1e-9 * bands.max() + 1e-30), axis=1)
    bits = np.packbits(slopes[_LAG:] > slopes[:-_LAG], axis=1).view(np.uint32)[:, 0]
    energy = bands.sum(axis=1)[_LAG:]
    return np.where(energy > _LOUD * energy.max(), bits, 0).astype(np.uint32)


def near_duplicates(prints: Sequence[np.ndarray]) -> pd.DataFrame:
    """The pairs of clips of which one is, for most of its sound, a copy of the other.

    Parameters
    ----------
    prints : sequence of numpy.ndarray
        Each clip's :func:`fingerprint`.

    Returns
    -------
    pandas.DataFrame
        The positions ``first`` and ``second``, and ``similarity``: the share of equal bits.

    Examples
    --------
    >>> one, other = np.random.default_rng(0).normal(size=(2, 32000))
    >>> found = near_duplicates([fingerprint(x) for x in (one, other, 0.1 * one[5000:])])
    >>> found[["first", "second"]].to_numpy().tolist()
    [[0, 2]]
    """
    best: dict[tuple[int, int], float] = {}
    for first, second, shift in _candidates(prints).tolist():
        similarity = _similarity(prints[first], prints[second], shift)
        if similarity > best.get((first, second), _SAME_BITS):
            best[first, second] = similarity
    rows = [(*pair, similarity) for pair, similarity in best.items()]
    return pd.DataFrame(rows, columns=["first", "second", "similarity"])


def _candidates(prints: Sequence[np.ndarray]) -> np.ndarray:
    """Two clips and a shift, wherever frames share a key. Sorting spares comparing every pair."""
    loud = [np.flatnonzero(bits) for bits in prints]
    clips, times = np.repeat(np.arange(len(prints)), list(map(len, loud))), np.concatenate(loud)
    words = np.concatenate([bits[bits > 0] for bits in prints])
    found = []
    for mask in _KEYS:
        order = np.argsort(words & mask, kind="stable")
        keys = words[order] & mask
        for step in range(1, _NEIGHBOURS + 1):
            equal = np.flatnonzero(keys[:-step] == keys[step:])
            a, b = order[equal], order[equal + step]
            found.append(
                np.stack([clips[a], clips[b], times[a] - times[b]], 1)[clips[a] != clips[b]]
            )
    triples, votes = np.unique(np.concatenate(found), axis=0, return_counts=True)
    return triples[votes > 1]


def _similarity(first: np.ndarray, second: np.ndarray, shift: int) -> float:
    """The share of equal bits, or 0 if under half of the shorter clip's sound is compared."""
    a, b = first[max(shift, 0) :], second[max(-shift, 0) :]
    a, b = a[: len(b)], b[: len(a)]
    both = (a > 0) & (b > 0)
    shorter = min(np.count_nonzero(first), np.count_nonzero(second))
    if both.sum() < max(_FEWEST_FRAMES, shorter / 2):
        return 0.0
    return 1 - float(np.unpackbits((a ^ b)[both].view(np.uint8)).mean())
