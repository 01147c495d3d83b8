"""Systems compared on the same clips."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from emohelp.errors import InputError
from emohelp.evaluation.result import Result, make_room, records
from emohelp.evaluation.uncertainty import (
    FEWEST_TO_COMPARE,
    LEVEL,
    degrees_of_freedom,
    difference_test,
    holm,
    jackknife_error,
)

TOO_FEW = "too few speakers"


def paired_test(first: Result, second: Result, metric: str | None = None) -> dict[str, float]:
    """How much better ``first`` is than ``second`` on the same clips.

    Parameters
    ----------
    first, second : Evaluation or Ratings
        Two results for the same clips.
    metric : str, optional
        As in their ``score``.

    Returns
    -------
    dict of str to float
        ``difference``, the ``low`` and ``high`` ends of its 95 % interval, and the two-sided ``p``.
        Both come from one jackknife over speakers, so ``p`` is under 0.05 just when the interval
        leaves out 0. Five speakers or fewer rule nothing out: the interval is endless and ``p`` is 1.

    Examples
    --------
    >>> from emohelp.evaluation.scores import Evaluation
    >>> clips = pd.DataFrame({"id": range(32), "speaker": list("abcdefgh") * 4})
    >>> clips["emotion"] = ["anger"] * 16 + ["neutral"] * 16
    >>> perfect = Evaluation.of(clips, predicted=clips.emotion)
    >>> test = paired_test(perfect, perfect.majority())
    >>> test["difference"], test["p"] < 0.05
    (0.5, True)
    """
    clips = [
        set(zip(r.predictions.id, r.predictions.speaker, strict=True)) for r in (first, second)
    ]
    if clips[0] != clips[1]:
        raise InputError("a paired test needs two evaluations of the same utterances")
    metric = metric or first.metrics[0]
    difference = first.score(metric) - second.score(metric)
    if first.speakers < FEWEST_TO_COMPARE:
        return {"difference": difference, "low": -np.inf, "high": np.inf, "p": 1.0}
    over_speakers, over_clips = (
        jackknife_error(first.left_out(unit, metric) - second.left_out(unit, metric))
        for unit in ("speaker", "id")
    )
    # The clips' error if the systems were equal, as in McNemar's test, and at least one clip's worth.
    count = first.predictions.id.nunique()
    least = max(np.sqrt(over_clips**2 + difference**2 / count), 1 / count)
    freedom = degrees_of_freedom(first.predictions.speaker.value_counts().to_numpy())
    return difference_test(difference, over_speakers, freedom, least)


def verdict(difference: float, p: float, speakers: int) -> str:
    """``"better"``, ``"worse"``, ``"not clearly different"`` or ``"too few speakers"``."""
    if speakers < FEWEST_TO_COMPARE:
        return TOO_FEW
    if p >= LEVEL:
        return "not clearly different"
    return "better" if difference > 0 else "worse"


class Comparison(Mapping[str, Result]):
    """Several systems' results on the same folds, by name.

    Parameters
    ----------
    results : mapping of str to Evaluation or Ratings
        Each system's result.

    Examples
    --------
    >>> from emohelp.evaluation.scores import Evaluation
    >>> clips = pd.DataFrame({"id": range(32), "speaker": list("abcdefgh") * 4})
    >>> clips["emotion"] = ["anger"] * 16 + ["neutral"] * 16
    >>> perfect = Evaluation.of(clips, predicted=clips.emotion)
    >>> both = Comparison({"perfect": perfect, "chance": perfect.majority()})
    >>> both["chance"].score(), both.differences().verdict.tolist()
    (0.5, ['better'])
    """

    def __init__(self, results: Mapping[str, Result]) -> None:
        self._results = dict(results)

    def __getitem__(self, system: str) -> Result:
        return self._results[system]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        scores = (f"{name}: {r.headline} {r.score(r.headline):.3f}" for name, r in self.items())
        return f"Comparison({', '.join(scores)})"

    @property
    def predictions(self) -> pd.DataFrame:
        """Every system's predictions, one under another, with ``system`` as the first column."""
        parts = {name: make_room(r.predictions, ["system"]) for name, r in self.items()}
        return pd.concat(parts, names=["system"]).reset_index("system").reset_index(drop=True)

    @property
    def skipped(self) -> tuple[str, ...]:
        """A message for each clip that some system could not use."""
        return tuple(dict.fromkeys(message for r in self.values() for message in r.skipped))

    def by(self, column: str) -> pd.DataFrame:
        """Each system's ``by(column)``, indexed by the system and the column's value."""
        return pd.concat({name: r.by(column) for name, r in self.items()}, names=["system"])

    def differences(self, metric: str | None = None) -> pd.DataFrame:
        """The paired difference of every two systems, on the clips that both answered.

        Parameters
        ----------
        metric : str, optional
            ``"uar"`` for classes and ``"ccc"`` for ratings, unless given.

        Returns
        -------
        pandas.DataFrame
            ``first``, ``second``, ``metric``, then ``difference``, ``low``, ``high`` and ``p`` as in
            :func:`paired_test`. ``p_holm`` is corrected for the number of pairs, and ``verdict`` says
            from it how the first stands to the second. With five speakers or fewer, the verdict is
            ``"too few speakers"`` and the interval and p-values are NaN.
        """
        rows, speakers = [], []
        for (first, a), (second, b) in combinations(self.items(), 2):
            a = a.where(a.predictions.id.isin(b.predictions.id))
            b = b.where(b.predictions.id.isin(a.predictions.id))
            measured = metric or a.headline
            rows.append([first, second, measured, *paired_test(a, b, measured).values()])
            speakers.append(a.speakers)
        columns = ["first", "second", "metric", "difference", "low", "high", "p"]
        table = pd.DataFrame(rows, columns=columns)
        table["p_holm"] = holm(table.p.to_numpy(float))
        table["verdict"] = list(map(verdict, table.difference, table.p_holm, speakers))
        table.loc[table.verdict == TOO_FEW, ["low", "high", "p", "p_holm"]] = np.nan
        return table

    def summary(self, *, by: str | None = None) -> dict[str, object]:
        """Plain values for JSON: each summary under ``systems``, and the ``comparisons``."""
        return {
            "systems": {name: {"system": name} | r.summary(by=by) for name, r in self.items()},
            "comparisons": records(self.differences()),
        }
