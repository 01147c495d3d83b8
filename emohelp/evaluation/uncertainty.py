"""Intervals and p-values from leaving out one speaker at a time (the jackknife).

A speaker's clips are alike, so the speakers are the sample. A handful of them can agree by luck,
so the spread that the clips alone would give sets a floor.
"""

import numpy as np
from scipy import special

LEVEL = 0.05
# Five speakers who all favour one system are a one in sixteen chance, which is above the level.
FEWEST_TO_COMPARE = 6
# In standard errors. At 1.96, the wider of two 95 % intervals would cover over 98 %.
_FLOOR = 1.6
_NORMAL = special.ndtri(1 - LEVEL / 2)


def jackknife_error(left_out: np.ndarray) -> float:
    """The standard error of a score, from its value with each unit left out in turn."""
    return float(np.sqrt((len(left_out) - 1) * np.var(left_out)))


def degrees_of_freedom(sizes: np.ndarray) -> float:
    """One less than the number of speakers, and fewer where their numbers of clips differ.

    Kish's effective number alone covers too much, since the jackknife already errs wide there. So
    the count is the geometric mean of that and the plain one.
    """
    effective = sizes.sum() ** 2 / np.square(sizes).sum()
    return max(float(np.sqrt(effective * len(sizes))) - 1, 1)


def share_interval(share: float, error: float, freedom: float, clips: float) -> tuple[float, float]:
    """The 95 % interval of a score between 0 and 1: Student's t on the logit scale.

    ``error`` is the standard error over speakers, and ``clips`` the number of independent clips
    that the score would be worth if speakers did not differ.
    """
    spread = share * (1 - share)
    if spread < 1e-12:  # no logit, and no spread to measure: Wilson's bound
        reach = float(1 / (1 + clips / _NORMAL**2))
        return (1 - reach, 1.0) if share > 0.5 else (0.0, reach)
    reach = max(_student(freedom) * error, _FLOOR * np.sqrt(spread / clips))
    low, high = special.expit(special.logit(share) + np.array([-reach, reach]) / spread)
    return float(low), float(high)


def difference_test(
    difference: float, error: float, freedom: float, least_error: float
) -> dict[str, float]:
    """A difference with its 95 % interval and two-sided p, which is under 0.05 just when 0 is outside.

    Both are Student's t on ``error``, or the normal law on ``least_error`` where that is wider.
    """
    reach = float(max(_student(freedom) * error, _NORMAL * least_error))
    gap = -abs(difference)
    p = 2 * float(
        max(special.stdtr(freedom, gap / max(error, 1e-12)), special.ndtr(gap / least_error))
    )
    return {"difference": difference, "low": difference - reach, "high": difference + reach, "p": p}


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's correction of p-values for their number.

    Examples
    --------
    >>> holm(np.array([0.01, 0.04, 0.03])).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    order = np.argsort(p)
    corrected = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)]


def _student(freedom: float) -> float:
    return special.stdtrit(freedom, 1 - LEVEL / 2)
