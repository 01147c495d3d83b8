"""The one rule that turns a measurement into a verdict on a paper's claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from emohelp.evaluation.scores import Evaluation, paired_test

VERDICTS = ("reproduced", "not reproduced", "undecided", "not testable on a stand-in")
REPRODUCED, NOT_REPRODUCED, UNDECIDED, NOT_TESTABLE = VERDICTS
RULE = """Each claim says that some quantity reaches a bar. It is reproduced if our whole 95 %
interval reaches the bar, not reproduced if none of it does, and undecided if the interval allows
both. A score that the paper measured on data that we lack is not testable on a stand-in, though
ours is shown beside it. A collapsed model confirms nothing, so what it would reproduce is
undecided. A model has collapsed when one class's share of its answers is nearer to 100 % than to
that class's true share."""


@dataclass(frozen=True)
class Claim:
    """A paper's statement that a quantity reaches ``bar``, and our measurement of it.

    Parameters
    ----------
    statement : str
        The claim in plain words.
    value, low, high : float
        Our estimate and its 95 % interval, as fractions. All are NaN if nothing was measured.
    bar : float
        The least value for which the claim is true.
    models : sequence of Evaluation
        What the measurement rests on. If one has collapsed, the claim cannot be reproduced.
    stand_in : bool
        Whether the claim is about data that we lack, as a published score is.
    difference : bool
        Whether the quantity is a difference, which is shown with its sign.

    Examples
    --------
    >>> Claim("accuracy reaches 80 %", 0.78, 0.72, 0.84, bar=0.8).verdict
    'undecided'
    """

    statement: str
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    bar: float = 0.0
    models: Sequence[Evaluation] = ()
    stand_in: bool = False
    difference: bool = False

    @property
    def verdict(self) -> str:
        """One of ``VERDICTS``, by ``RULE``."""
        if self.stand_in:
            return NOT_TESTABLE
        if self.high < self.bar:
            return NOT_REPRODUCED
        if self.low >= self.bar and not any(map(collapsed, self.models)):
            return REPRODUCED
        return UNDECIDED

    @property
    def evidence(self) -> str:
        """The measurement in per cent or points, with what a reader must know of it."""
        if np.isnan(self.value):
            return "not measured"
        form = "{:+.1f} ({:+.1f} to {:+.1f})" if self.difference else "{:.1f} ({:.1f}–{:.1f})"
        notes = {
            form.format(*100 * np.array([self.value, self.low, self.high])): True,
            "short of that figure": self.stand_in and self.high < self.bar,
            "a collapsed model": any(map(collapsed, self.models)),
        }
        return ", ".join(note for note, applies in notes.items() if applies)


def collapsed(result: Evaluation) -> bool:
    """Whether some class's share of the answers is nearer to all of them than to its true share."""
    counts = result.confusion().to_numpy()
    return bool((2 * counts.sum(axis=0) > counts.sum() + counts.sum(axis=1)).any())


def reaches(
    statement: str,
    result: Evaluation,
    bar: float,
    *,
    metric: str = "accuracy",
    stand_in: bool = False,
) -> Claim:
    """The claim that a score is at least the fraction ``bar``."""
    low, high = result.interval(metric)
    return Claim(statement, result.score(metric), low, high, bar, [result], stand_in)


def beats(
    statement: str,
    first: Evaluation,
    second: Evaluation,
    *,
    by: float = 0.0,
    metric: str = "accuracy",
) -> Claim:
    """The claim that ``first`` leads ``second`` on the same utterances by at least ``by``.

    A negative ``by`` allows a loss. To compare with chance, use :func:`reaches`.
    """
    test = paired_test(first, second, metric)
    found = test["difference"], test["low"], test["high"]
    return Claim(statement, *found, by, [first, second], difference=True)


def leads(statement: str, result: Evaluation, gaps: Callable[[pd.DataFrame], pd.Series]) -> Claim:
    """The claim that all ``gaps(rates)`` are positive, such as one recall less each other one.

    ``rates`` is the confusion matrix in fractions of each true class. The measurement is the
    smallest gap, and its interval is from a jackknife over speakers.
    """

    def measure(counts: np.ndarray) -> np.ndarray:
        rates = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return gaps(pd.DataFrame(rates, result.classes, result.classes)).to_numpy()

    each = result.by_speaker()
    whole = measure(each.sum(axis=0))
    error = np.std([measure(rest) for rest in each.sum(axis=0) - each], axis=0)
    reach = stdtrit(len(each) - 1, 0.975) * np.sqrt(len(each) - 1) * error
    found = whole.min(), (whole - reach).min(), (whole + reach).min()
    return Claim(statement, *found, models=[result], difference=True)


def table(claims: Iterable[Claim]) -> pd.DataFrame:
    """A row for each claim, under its statement, with the columns ``ours`` and ``verdict``."""
    rows = {claim.statement: [claim.evidence, claim.verdict] for claim in claims}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["ours", "verdict"])


def tally(claims: pd.DataFrame) -> str:
    """The verdicts of a :func:`table` counted, as ``"2 reproduced, 0 not reproduced, ..."``."""
    return ", ".join(f"{(claims.verdict == verdict).sum()} {verdict}" for verdict in VERDICTS)
