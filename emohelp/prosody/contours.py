"""Operations along time: fill a contour's gaps, smooth it, differentiate it."""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True)
def fill_gaps(values: np.ndarray, default: float) -> np.ndarray:
    """Replace the NaNs of a contour by piecewise cubic Hermite interpolation (PCHIP).

    The slope at a known point is Fritsch and Butland's weighted harmonic mean of the slopes on
    either side, and 0 at an extremum, so the curve never overshoots. The first and last known
    values are held to the ends, with slope 0. A contour with no known value becomes ``default``.
    """
    known = np.flatnonzero(~np.isnan(values))
    filled = values.copy()
    if len(known) == 0:
        filled[:] = default
        return filled
    filled[: known[0]] = values[known[0]]
    filled[known[-1] :] = values[known[-1]]
    for k in range(len(known) - 1):
        left, right = known[k], known[k + 1]
        width = right - left
        for i in range(left + 1, right):
            t = (i - left) / width
            filled[i] = (
                values[left]
                + (values[right] - values[left]) * t * t * (3 - 2 * t)
                + _slope(values, known, k) * width * t * (1 - t) ** 2
                - _slope(values, known, k + 1) * width * t * t * (1 - t)
            )
    return filled


@numba.njit(cache=True, nogil=True)
def _slope(values: np.ndarray, known: np.ndarray, k: int) -> float:
    if k == 0 or k == len(known) - 1:
        return 0.0
    before, after = known[k] - known[k - 1], known[k + 1] - known[k]
    entering = (values[known[k]] - values[known[k - 1]]) / before
    leaving = (values[known[k + 1]] - values[known[k]]) / after
    if entering * leaving <= 0:
        return 0.0
    return 3 * (before + after) / ((before + 2 * after) / entering + (2 * before + after) / leaving)


@numba.njit(cache=True, nogil=True)
def smooth(values: np.ndarray, reach: int) -> np.ndarray:
    """Local regression: at each frame, the value of a line fitted by weighted least squares.

    A neighbour ``d`` frames away, ``|d| <= reach``, weighs ``(1 - |d / (reach + 1)|^3)^3``.
    """
    smoothed = values.copy()
    if len(values) < 2:
        return smoothed
    for i in range(len(values)):
        w = wd = wdd = wy = wdy = 0.0
        for d in range(max(-reach, -i), min(reach + 1, len(values) - i)):
            weight = (1 - (abs(d) / (reach + 1)) ** 3) ** 3
            w += weight
            wd += weight * d
            wdd += weight * d * d
            wy += weight * values[i + d]
            wdy += weight * d * values[i + d]
        smoothed[i] = (wdd * wy - wd * wdy) / (w * wdd - wd * wd)
    return smoothed


def delta(contours: np.ndarray) -> np.ndarray:
    """The change per frame of (contours, frames): the slope of a line through five frames.

    ``d[t] = (x[t+1] - x[t-1] + 2 (x[t+2] - x[t-2])) / 10``, with the end frames repeated.
    """
    first, last = contours[:, :1], contours[:, -1:]
    x = np.concatenate([first, first, contours, last, last], axis=1)
    return (x[:, 3:-1] - x[:, 1:-3] + 2 * (x[:, 4:] - x[:, :-4])) / 10
