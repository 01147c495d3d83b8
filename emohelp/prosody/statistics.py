"""One vector for a turn: statistics of its contours, of their derivatives and of its segments."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numba
import numpy as np
import scipy.fft

from emohelp.prosody.contours import delta
from emohelp.prosody.descriptors import GROUPS, MFCC_NAMES, describe
from emohelp.prosody.frames import FRAME_RATE

MOMENTS = ("mean", "std", "skewness", "log_kurtosis")
STATISTICS = (*MOMENTS, "min", "p10", "median", "p90", "max", "range", "iqr")
SEGMENTS = ("voiced", "unvoiced", "silent")
DCT_CONTOURS = ("pitch", "loudness", "intensity")
DCT_COEFFICIENTS = 10
FEWEST_FRAMES = 5

_CONTOURS = tuple(GROUPS)
_IS_LOGARITHMIC = np.isin(_CONTOURS, ["pitch", "intensity", "hnr", *MFCC_NAMES])
_QUANTILES = np.array([0, 0.1, 0.25, 0.5, 0.75, 0.9, 1])


class _Table(NamedTuple):
    """Values of shape (rows, columns). A feature is named ``<row>_<prefix><column>``."""

    rows: tuple[str, ...]
    prefix: str
    columns: tuple[str, ...]
    values: np.ndarray


def acoustic_vector(samples: np.ndarray, rate: int, *, guarded: bool = True) -> np.ndarray:
    """The float32 features of one turn, always finite, in the order of :func:`feature_names`.

    Parameters
    ----------
    samples : numpy.ndarray
        At least 20 ms of mono speech, without its leading and trailing pauses.
    rate : int
        8000 or 16000 Hz.
    guarded : bool
        Whether the pitch is guarded against octave errors.

    Returns
    -------
    numpy.ndarray
        One value for each name.

    Examples
    --------
    >>> buzz = np.arange(8000) % 80 / 80 - 0.5  # half a second at 200 Hz
    >>> acoustic_vector(buzz, 16_000).shape
    (1777,)
    """
    return vector_of(describe(samples, rate, guarded=guarded))


def vector_of(described: dict[str, np.ndarray]) -> np.ndarray:
    """The same vector, from the contours that :func:`describe` returned.

    Parameters
    ----------
    described : dict of str to numpy.ndarray

    Returns
    -------
    numpy.ndarray
        As from :func:`acoustic_vector`.

    Examples
    --------
    >>> buzz = np.arange(8000) % 80 / 80 - 0.5  # half a second at 200 Hz
    >>> vector_of(describe(buzz, 16_000)).shape
    (1777,)
    """
    return np.concatenate([table.values.ravel() for table in _tables(described)], dtype=np.float32)


def feature_names() -> list[str]:
    """The name of each feature: a contour of :func:`describe`, then what was taken of it.

    - ``pitch_p90``, ``pitch_delta_p90``, ``pitch_delta2_p90``: a statistic of :func:`summarise`
      over the turn, for the contour and its first and second derivatives
    - ``mfcc1_voiced_mean``: the same over the frames of one class
    - ``flux_voiced_to_silent``: the quotient of two classes' means, as in :func:`quotient`
    - ``loudness_slope``, per second, and ``loudness_dct1`` to ``loudness_dct10``
    - ``voiced_share``, ``voiced_runs_per_second``, ``voiced_mean_seconds``, for each class
    - ``frames_voiced_to_unvoiced``: the quotient of two classes' durations
    - ``correlation_pitch_intensity``: Pearson's r over the voiced frames

    Returns
    -------
    list of str
        In the order of the vector.

    Examples
    --------
    >>> feature_names()[:2]
    ['pitch_mean', 'pitch_std']
    """
    return [name for name, _ in _layout()]


def feature_groups() -> list[str]:
    """The group of each feature.

    Returns
    -------
    list of str
        Each is pitch, loudness, mfcc, spectral, formants, intensity or other.

    Examples
    --------
    >>> feature_groups()[0]
    'pitch'
    """
    return [group for _, group in _layout()]


def summarise(contours: np.ndarray) -> np.ndarray:
    """The ``STATISTICS`` of each contour.

    Skewness is ``m3 / m2^1.5`` and log kurtosis ``ln(m4 / m2^2)``, for central moments m; both are
    0 for a constant contour. The logarithm keeps one click from making an outlier of its turn.

    Parameters
    ----------
    contours : numpy.ndarray of shape (contours, frames)

    Returns
    -------
    numpy.ndarray of shape (contours, 11)

    Examples
    --------
    >>> float(summarise(np.array([[1.0, 2.0, 9.0]]))[0, STATISTICS.index("range")])
    8.0
    """
    ordered = np.sort(contours, axis=1)
    below, fraction = np.divmod(_QUANTILES * (ordered.shape[1] - 1), 1)
    index = below.astype(int)
    quantiles = ordered[:, index] * (1 - fraction) + ordered[:, index + (fraction > 0)] * fraction
    low, p10, p25, median, p75, p90, high = quantiles.T
    spread = np.array([low, p10, median, p90, high, high - low, p75 - p25]).T
    return np.hstack([_moments(np.ascontiguousarray(ordered)), spread])


def quotient(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The quotient ``q = a / b`` of amounts that are not negative, as ``(q - 1) / (q + 1)``.

    That keeps the quotients' order, but stays between -1 and 1 as b nears 0; 0 / 0 gives 0.
    Contours on a logarithmic scale (dB, semitones) are divided by subtracting them instead.

    Parameters
    ----------
    a, b : numpy.ndarray

    Returns
    -------
    numpy.ndarray
        Of the same shape.

    Examples
    --------
    >>> quotient(np.array([3.0, 1.0]), np.array([1.0, 0.0])).round(3)
    array([0.5, 1. ])
    """
    return (a - b) / (np.abs(a) + np.abs(b) + 1e-9)


def cosine_coefficients(contours: np.ndarray) -> np.ndarray:
    """DCT-II coefficients 1 to 10 of each row, as the amplitudes of their cosines.

    ``c[k] = 2 / N sum(x[n] cos(pi k (n + 0.5) / N))``, and 0 where k >= N.

    Parameters
    ----------
    contours : numpy.ndarray of shape (contours, frames)

    Returns
    -------
    numpy.ndarray of shape (contours, 10)

    Examples
    --------
    >>> falling = 3 * np.cos(np.pi * (np.arange(50) + 0.5) / 50)
    >>> round(float(cosine_coefficients(falling[None])[0, 0]))
    3
    """
    found = scipy.fft.dct(contours)[:, 1 : DCT_COEFFICIENTS + 1] / contours.shape[1]
    return np.pad(found, [(0, 0), (0, DCT_COEFFICIENTS - found.shape[1])])


def _tables(described: dict[str, np.ndarray]) -> Iterator[_Table]:
    contours = np.array([described[name] for name in _CONTOURS])
    frames = segment_frames(described)
    yield from _turn_tables(contours)
    yield from _segment_tables(contours, frames)
    shapes = cosine_coefficients(np.array([described[name] for name in DCT_CONTOURS]))
    yield _Table(DCT_CONTOURS, "dct", tuple(str(k + 1) for k in range(DCT_COEFFICIENTS)), shapes)
    yield from _timing_tables(np.array([described[name] for name in SEGMENTS]))
    r = _correlation(*(described[name][frames["voiced"]] for name in ("pitch", "intensity")))
    yield _Table(("correlation",), "", ("pitch_intensity",), np.array(r))


def _turn_tables(contours: np.ndarray) -> Iterator[_Table]:
    change = delta(contours)
    yield _Table(_CONTOURS, "", STATISTICS, summarise(contours))
    yield _Table(_CONTOURS, "delta_", STATISTICS, summarise(change))
    # The mean of a second derivative says nothing but how the first and last frames differ.
    yield _Table(_CONTOURS, "delta2_", STATISTICS[1:], summarise(delta(change))[:, 1:])
    time = (np.arange(contours.shape[1]) - (contours.shape[1] - 1) / 2) / FRAME_RATE
    yield _Table(_CONTOURS, "", ("slope",), (contours * time).sum(axis=1) / np.sum(time**2))


def _segment_tables(contours: np.ndarray, frames: dict[str, np.ndarray]) -> Iterator[_Table]:
    means = {}
    for name in SEGMENTS:
        summary = summarise(contours.take(frames[name], axis=1))
        means[name] = summary[:, 0]
        # Many turns have too few unvoiced or silent frames for more than a mean and a spread.
        kept = STATISTICS if name == "voiced" else STATISTICS[:2]
        yield _Table(_CONTOURS, f"{name}_", kept, summary[:, : len(kept)])
    for a, b in combinations(SEGMENTS, 2):
        divided = np.where(_IS_LOGARITHMIC, means[a] - means[b], quotient(means[a], means[b]))
        yield _Table(_CONTOURS, "", (f"{a}_to_{b}",), divided)


def _timing_tables(masks: np.ndarray) -> Iterator[_Table]:
    seconds = masks.sum(axis=1) / FRAME_RATE
    runs = masks[:, 0] + (masks[:, 1:] & ~masks[:, :-1]).sum(axis=1)
    timing = [seconds / seconds.sum(), runs / seconds.sum(), seconds / np.maximum(runs, 1)]
    yield _Table(SEGMENTS, "", ("share", "runs_per_second", "mean_seconds"), np.array(timing).T)
    for (a, first), (b, second) in combinations(zip(SEGMENTS, seconds, strict=True), 2):
        yield _Table(("frames",), "", (f"{a}_to_{b}",), quotient(first, second))


def segment_frames(described: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The frames of each class, made up to five with those most like it where it has fewer.

    A turn without a pause is then described by its quietest moments, and not by a zero that would
    lie far from every other turn.

    Parameters
    ----------
    described : dict of str to numpy.ndarray
        What :func:`describe` returned.

    Returns
    -------
    dict of str to numpy.ndarray
        The numbers of the ``voiced``, ``unvoiced`` and ``silent`` frames.

    Examples
    --------
    >>> buzz = np.arange(8000) % 80 / 80 - 0.5  # half a second at 200 Hz
    >>> len(segment_frames(describe(buzz, 16_000))["silent"])
    5
    """
    unlike = {
        "voiced": -described["hnr"],
        "unvoiced": described["hnr"],
        "silent": described["intensity"],
    }
    return {
        name: np.lexsort((unlike[name], ~described[name]))[
            : max(FEWEST_FRAMES, described[name].sum())
        ]
        for name in SEGMENTS
    }


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    x, y = x - x.mean(dtype=np.float64), y - y.mean(dtype=np.float64)
    return float(np.sum(x * y) / (np.sqrt(np.sum(x * x) * np.sum(y * y)) + 1e-9))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _moments(contours: np.ndarray) -> np.ndarray:
    count, n = contours.shape
    moments = np.zeros((count, 4))
    for i in range(count):
        mean = m2 = m3 = m4 = 0.0
        for t in range(n):
            mean += contours[i, t]
        mean /= n
        for t in range(n):
            d = contours[i, t] - mean
            m2 += d**2 / n
            m3 += d**3 / n
            m4 += d**4 / n
        moments[i, 0], moments[i, 1] = mean, np.sqrt(m2)
        if m2 > 1e-12 * (1 + mean**2):  # anything less is the rounding of float32
            moments[i, 2], moments[i, 3] = m3 / m2**1.5, np.log(m4 / m2**2)
    return moments


@cache
def _layout() -> list[tuple[str, str]]:
    """Names and groups, read off the tables of a blank turn so that they match the values."""
    blank = dict.fromkeys(_CONTOURS, np.zeros(2, np.float32))
    blank |= dict.fromkeys(SEGMENTS, np.ones(2, bool))
    return [
        (f"{row}_{table.prefix}{column}", GROUPS.get(row, "other"))
        for table in _tables(blank)
        for row in table.rows
        for column in table.columns
    ]
