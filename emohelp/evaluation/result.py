"""What the results for classes and for ratings have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from emohelp.errors import require_choice
from emohelp.evaluation.uncertainty import degrees_of_freedom, jackknife_error


@dataclass(frozen=True, eq=False)
class Result(ABC):
    """What a system said of each test clip. Every score is derived from that.

    Parameters
    ----------
    predictions : pandas.DataFrame
        A row for each clip: the corpus table's columns, then ``predicted`` and other answers.
    skipped : sequence of str
        A message for each clip that could not be used.
    condition : mapping
        Plain facts on how it was run, such as ``system``, ``adapt`` and ``synthetic``.
    """

    predictions: pd.DataFrame
    skipped: Sequence[str] = ()
    condition: Mapping[str, object] = field(default_factory=dict)

    metrics: ClassVar[tuple[str, ...]]
    # What systems are compared on, unless another metric is named.
    headline: ClassVar[str]

    @abstractmethod
    def tallies(self) -> np.ndarray:
        """Numbers for each clip, whose sums over any set of clips give that set's scores."""

    @abstractmethod
    def measure(self, sums: np.ndarray, metric: str) -> np.ndarray:
        """A metric of summed :meth:`tallies`, keeping any leading axes."""

    @abstractmethod
    def _interval(self, metric: str, error: float, freedom: float) -> tuple[float, float]:
        """The interval about the score, given its standard error over speakers."""

    @property
    def speakers(self) -> int:
        """The number of test speakers."""
        return int(self.predictions.speaker.nunique())

    def score(self, metric: str | None = None) -> float:
        """One score over all the clips.

        Parameters
        ----------
        metric : str, optional
            For classes, ``"accuracy"`` (the default), ``"uar"`` (the mean of the classes' recalls)
            or ``"f1"`` (the mean of their F-measures). For ratings, ``"ccc"``.

        Returns
        -------
        float
            The score, where 1 is perfect.
        """
        return float(self.measure(self.tallies().sum(axis=0), self._chosen(metric)))

    def interval(self, metric: str | None = None) -> tuple[float, float]:
        """The 95 % interval of a score, for other speakers like these.

        Parameters
        ----------
        metric : str, optional
            As in :meth:`score`.

        Returns
        -------
        low, high : float
            From a jackknife over speakers. One speaker gives NaN for both.
        """
        metric = self._chosen(metric)
        if self.speakers < 2:
            return np.nan, np.nan
        error = jackknife_error(self.left_out("speaker", metric))
        sizes = self.predictions.speaker.value_counts().to_numpy()
        return self._interval(metric, error, degrees_of_freedom(sizes))

    def scores(self) -> dict[str, float]:
        """``n``, ``speakers``, and each metric with its ``<metric>_low`` and ``<metric>_high``."""
        row: dict[str, float] = {"n": len(self.predictions), "speakers": self.speakers}
        for metric in self.metrics:
            low, high = self.interval(metric)
            row |= {metric: self.score(metric), f"{metric}_low": low, f"{metric}_high": high}
        return row

    def left_out(self, column: str, metric: str) -> np.ndarray:
        """The score without each value of a column in turn, in sorted order."""
        tallies, units = self.tallies(), pd.factorize(self.predictions[column], sort=True)[0]
        sums = np.zeros((units.max() + 1, *tallies.shape[1:]))
        np.add.at(sums, units, tallies)
        return self.measure(sums.sum(axis=0) - sums, metric)

    def where(self, rows: pd.Series) -> Self:
        """The result on the rows of ``predictions`` that are marked true."""
        return replace(self, predictions=self.predictions[rows])

    def on(self, corpus: str) -> Self:
        """The part of the result whose clips come from one corpus."""
        return self.where(self.predictions.corpus == corpus)

    def variant(self, column: str) -> Self:
        """The result of one variant of the system, such as ``"M=62 seed=0"``."""
        rows = self.predictions
        return replace(self, predictions=rows.assign(predicted=rows[column]))

    def by(self, column: str) -> pd.DataFrame:
        """The scores for each value of a column.

        Parameters
        ----------
        column : str
            Any column of the corpus table, or ``"fold"``.

        Returns
        -------
        pandas.DataFrame
            A row for each value, the empty one included: its :meth:`scores`. A single speaker
            gives NaN for an interval.
        """
        rows = self.predictions
        require_choice("column", own := own_column(rows, column), rows.columns)
        scores = {
            "" if pd.isna(value) else value: replace(self, predictions=clips).scores()
            for value, clips in rows.groupby(own, dropna=False, observed=True)
        }
        return pd.DataFrame.from_dict(scores, orient="index").rename_axis(column)

    def summary(self, *, by: str | None = None) -> dict[str, object]:
        """Everything as plain values, for JSON.

        Parameters
        ----------
        by : str, optional
            A column, whose :meth:`by` table is added under ``"by"`` as a list of rows.

        Returns
        -------
        dict
            The condition, ``n``, ``speakers``, the number ``skipped``, each score as a fraction,
            and their ``intervals``.
        """
        summary = {
            **self.condition,
            "n": len(self.predictions),
            "speakers": self.speakers,
            "skipped": len(self.skipped),
            **{metric: self.score(metric) for metric in self.metrics},
            "intervals": {m: self.interval(m) if self.speakers > 1 else None for m in self.metrics},
            **self._particulars(),
        }
        if by is not None:
            table = self.by(by)
            values = table.index.map(str).rename("value")
            summary["by"] = {"column": by, "scores": records(table.set_axis(values).reset_index())}
        return summary

    @abstractmethod
    def _particulars(self) -> dict[str, object]:
        """The part of the summary that only this kind of result has."""

    def _chosen(self, metric: str | None) -> str:
        metric = metric or self.metrics[0]
        require_choice("metric", metric, self.metrics)
        return metric


def answered(table: pd.DataFrame, answers: Mapping[str, object]) -> pd.DataFrame:
    """A corpus table with answers beside it. A column in their way gets ``own_`` before its name."""
    rows = table.drop(columns="syllables", errors="ignore").reset_index(drop=True)
    taken = [name for name in rows if name in answers or str(name).startswith("p_")]
    return make_room(rows, taken).assign(**answers)


def make_room(rows: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """The table with ``own_`` put before these columns' names, as often as makes them unique."""
    for name in filter(rows.__contains__, names):
        moved = f"own_{name}"
        rows = make_room(rows, [moved]).rename(columns={name: moved})
    return rows


def own_column(predictions: pd.DataFrame, name: str) -> str:
    """What the corpus table's column ``name`` is called among the predictions."""
    moved = name in ("fold", "predicted") or name.startswith("p_")
    return f"own_{name}" if moved and f"own_{name}" in predictions else name


def records(table: pd.DataFrame) -> list[dict[str, object]]:
    """A table's rows as plain values, with None for NaN, which JSON lacks."""
    return table.astype(object).where(table.notna(), None).to_dict("records")
