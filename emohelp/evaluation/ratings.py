"""Scores of predicted numbers, such as listeners' ratings of arousal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emohelp.evaluation.result import Result, answered, own_column
from emohelp.evaluation.uncertainty import share_interval


@dataclass(frozen=True, eq=False)
class Ratings(Result):
    """The number that a system gave each test clip, scored by :func:`concordance` as ``"ccc"``.

    Parameters
    ----------
    predictions : pandas.DataFrame
        A row for each clip: the corpus table's columns, then a numeric ``predicted``.
    skipped : sequence of str
        A message for each clip that could not be used.
    condition : mapping
        Plain facts on how it was run, such as ``system``, ``adapt`` and ``synthetic``.
    target : str
        The column that holds the truth.

    Examples
    --------
    >>> clips = pd.DataFrame({"speaker": list("aabb"), "arousal": [1, 2, 3, 4]})
    >>> round(Ratings.of(clips, target="arousal", predicted=[2, 3, 4, 5]).score(), 3)
    0.714
    """

    target: str = field(kw_only=True)

    metrics = ("ccc",)
    headline = "ccc"

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        /,
        *,
        target: str,
        skipped: Sequence[str] = (),
        condition: Mapping[str, object] | None = None,
        **answers: ArrayLike,
    ) -> Self:
        """The result for a corpus table's rows, with arguments as in ``Evaluation.of``."""
        return cls(answered(table, answers), tuple(skipped), dict(condition or {}), target=target)

    @property
    def truth(self) -> pd.Series:
        """The true rating of each clip."""
        return self.predictions[own_column(self.predictions, self.target)].astype(float)

    def tallies(self) -> np.ndarray:
        """Each clip's share of the sums that the concordance is made of: (clips, 6)."""
        return _moments(self.truth, self.predictions.predicted)

    def measure(self, sums: np.ndarray, metric: str) -> np.ndarray:
        """The concordance of summed :meth:`tallies`, keeping any leading axes."""
        return _concordance(sums)

    def _interval(self, metric: str, error: float, freedom: float) -> tuple[float, float]:
        # The logit of (1 + r) / 2 is twice Fisher's z, whose variance is 1 / (n - 3).
        score = self.score()
        clips = max(len(self.predictions) - 3, 1) / max(1 - score**2, 1e-12)
        if 1 - score**2 < 1e-9:
            clips = len(self.predictions)
        low, high = share_interval((1 + score) / 2, error / 2, freedom, clips)
        return 2 * low - 1, 2 * high - 1

    def _particulars(self) -> dict[str, object]:
        errors = self.predictions.predicted.astype(float) - self.truth
        return {"target": self.target, "rmse": float(np.sqrt(np.mean(errors**2)))}


def concordance(first: ArrayLike, second: ArrayLike) -> float:
    """Lin's concordance correlation: ``2 cov / (var + var + (difference of means)²)``.

    Unlike Pearson's correlation, it falls when one series is shifted or scaled.

    Parameters
    ----------
    first, second : array-like of shape (n,)
        Two ratings of the same clips.

    Returns
    -------
    float
        1 if they are equal, and 0 if they are unrelated or one is constant.

    Examples
    --------
    >>> round(concordance([1, 2, 3], [2, 4, 6]), 3)
    0.364
    """
    return float(_concordance(_moments(first, second).sum(axis=0)))


def _moments(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    pair = np.array([first, second], float)
    # One shift and scale for both changes nothing, and keeps the sums of squares exact.
    x, y = (pair - pair.mean()) / (pair.std() or 1)
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=-1)


def _concordance(sums: np.ndarray) -> np.ndarray:
    _, x, y, xx, yy, xy = np.moveaxis(sums / sums[..., :1], -1, 0)
    spread = xx + yy - 2 * x * y
    return np.clip(2 * (xy - x * y) / np.where(spread > 1e-12, spread, np.inf), -1, 1)
