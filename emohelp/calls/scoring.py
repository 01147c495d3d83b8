"""One number for a call, from the probabilities of its turns."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

BASELINE = 0.5
_SHARE = 0.25


def score(p_anger: ArrayLike, *, baseline: float = BASELINE) -> float:
    """Score a call."""
    odds = special.logit(np.clip(np.asarray(p_anger, float), 1e-3, 1 - 1e-3))
    if not len(odds):
        return np.nan
    return float(special.expit(odds.mean()))


def moments(turns: np.ndarray) -> np.ndarray:
    """The three angriest of some rows of start, end and probability, angriest first."""
    return turns[np.argsort(-turns[:, 2], kind="stable")[:3]]


def clock(seconds: float) -> str:
    """A time as a player shows it."""
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )
