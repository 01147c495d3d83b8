"""One number for a call, from the probabilities of its turns."""

import numpy as np
from numpy.typing import ArrayLike

# The form and the constants were chosen on calls drawn from EMO-DB, CREMA-D, BanglaSER and nEMO.
_POWER = 3
_SHORTFALL = 1.5


def score(p_anger: ArrayLike, *, baseline: float = 0.5) -> float:
    """Score a call by how far its turns rise above the caller's ordinary voice.

    The call's level is the cube root of the mean cube of its turns, so that a few angry ones count.
    The ordinary voice is the mean of the calmer half. With ``b = baseline * ordinary``, the odds of
    the score are ``(level - b) / (1 - level) * (1 + 1.5 / turns)``. Without the last factor, calm
    calls would rise with their length, since more turns are more chances of a high one.

    Parameters
    ----------
    p_anger : array-like
        Each turn's probability of anger.
    baseline : float
        How much of the ordinary voice is discounted, from 0 to 1. At 1, a caller who is angry from
        first to last counts as calm.

    Returns
    -------
    float
        From 0 to 1, or NaN if there is no turn.

    Examples
    --------
    >>> outburst, raised_voice = [0.1, 0.1, 0.1, 0.9], [0.5, 0.5, 0.5, 0.5]
    >>> round(score(outburst), 2), round(score(raised_voice), 2)
    (0.62, 0.41)
    """
    turns = np.sort(np.asarray(p_anger, float))
    if not len(turns):
        return np.nan
    level = np.mean(turns**_POWER) ** (1 / _POWER)
    calmer = np.clip(len(turns) / 2 - np.arange(len(turns)), 0, 1)
    rise = max(level - baseline * np.average(turns, weights=calmer), 0)
    rise *= 1 + _SHORTFALL / len(turns)
    return float(rise / (rise + 1 - level)) if rise else 0.0


def moments(turns: np.ndarray) -> np.ndarray:
    """The three angriest of some rows of start, end and probability, angriest first."""
    return turns[np.argsort(-turns[:, 2], kind="stable")[:3]]


def clock(seconds: float) -> str:
    """A time as a player shows it."""
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )
