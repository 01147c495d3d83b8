"""Scores of predicted classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from emohelp.corpora import classes_of
from emohelp.evaluation.comparison import paired_test
from emohelp.evaluation.result import Result, answered
from emohelp.evaluation.uncertainty import share_interval

__all__ = ["METRICS", "ROWS", "Evaluation", "measure", "paired_test"]

METRICS = ("accuracy", "uar", "f1")
ROWS = ["id", "corpus", "speaker", "emotion"]


@dataclass(frozen=True, eq=False)
class Evaluation(Result):
    """The class that a system gave each test clip. Every score is derived from that.

    Parameters
    ----------
    predictions : pandas.DataFrame
        A row for each clip: the corpus table's columns, of which ``emotion`` is the truth, then
        ``predicted``. Most systems add a ``p_<class>`` for each class, and some a column of classes
        for each of their variants.
    skipped : sequence of str
        A message for each clip that could not be used.
    condition : mapping
        Plain facts on how it was run, such as ``system``, ``adapt`` and ``synthetic``.

    Examples
    --------
    >>> clips = pd.DataFrame({"speaker": list("aabb"), "emotion": ["anger", "neutral"] * 2})
    >>> result = Evaluation.of(clips, predicted=["anger", "neutral", "anger", "anger"])
    >>> result.score("uar")
    0.75
    >>> result.by("speaker").accuracy.to_dict()
    {'a': 1.0, 'b': 0.5}
    """

    metrics = METRICS
    headline = "uar"

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        /,
        *,
        skipped: Sequence[str] = (),
        condition: Mapping[str, object] | None = None,
        **answers: ArrayLike,
    ) -> Self:
        """The evaluation of a corpus table's rows.

        Parameters
        ----------
        table : pandas.DataFrame
            The test clips. Its columns are kept, but for ``syllables``. One that has an answer's
            name, or begins with ``p_``, gets ``own_`` before its name.
        skipped, condition
            As in the class.
        **answers : array-like
            ``predicted`` and any other columns, with a value for each row.

        Returns
        -------
        Evaluation
        """
        return cls(answered(table, answers), tuple(skipped), dict(condition or {}))

    @property
    def classes(self) -> list[str]:
        """The true and the predicted classes."""
        labels = {*self.predictions.emotion.unique(), *self.predictions.predicted.unique()}
        return list(classes_of(pd.DataFrame({"emotion": list(labels)})))

    def confusion(self) -> pd.DataFrame:
        """Counts, with a row for each true class and a column for each prediction."""
        return pd.DataFrame(self.by_speaker().sum(axis=0), self.classes, self.classes)

    def f_measures(self) -> pd.Series:
        """The F-measure of each class."""
        return pd.Series(_f_measures(self.tallies().sum(axis=0)), self.classes)

    def majority(self) -> Self:
        """The evaluation of always answering with the most frequent class: chance level."""
        commonest = self.predictions.emotion.mode()[0]
        return replace(self, predictions=self.predictions.assign(predicted=commonest))

    def by_speaker(self, classes: list[str] | None = None) -> np.ndarray:
        """A confusion matrix for each speaker, in sorted order: (speakers, true, predicted)."""
        rows, order = self.predictions, pd.Index(classes or self.classes)
        speakers = pd.factorize(rows.speaker, sort=True)[0]
        counts = np.zeros((speakers.max() + 1, len(order), len(order)), int)
        cells = speakers, order.get_indexer(rows.emotion), order.get_indexer(rows.predicted)
        np.add.at(counts, cells, 1)
        return counts

    def tallies(self) -> np.ndarray:
        """Whether each class is a clip's hit, its truth and its answer: (clips, 3, classes)."""
        order = pd.Index(self.classes)
        truth, answer = (
            order.get_indexer(self.predictions[name])[:, None] == np.arange(len(order))
            for name in ("emotion", "predicted")
        )
        return np.stack([truth & answer, truth, answer], axis=1).astype(float)

    def measure(self, sums: np.ndarray, metric: str) -> np.ndarray:
        """A metric of summed :meth:`tallies`, keeping any leading axes."""
        return _measure(sums, metric)

    def _interval(self, metric: str, error: float, freedom: float) -> tuple[float, float]:
        rows = self.predictions
        # A clip that stands several times, as for several seeds, is still one clip.
        sizes = (rows.drop_duplicates("id") if "id" in rows else rows).emotion.value_counts()
        sizes = sizes[sizes > 0]
        clips = sizes.sum() if metric == "accuracy" else len(sizes) ** 2 / (1 / sizes).sum()
        return share_interval(self.score(metric), error, freedom, clips)

    def _particulars(self) -> dict[str, object]:
        return {
            "chance": {metric: self.majority().score(metric) for metric in METRICS},
            "classes": self.classes,
            "confusion": self.confusion().to_numpy().tolist(),
        }


def measure(confusion: np.ndarray, metric: str) -> np.ndarray:
    """A metric of matrices shaped (..., true, predicted). A class with no clip is left out."""
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    return _measure(np.stack([hits, confusion.sum(axis=-1), confusion.sum(axis=-2)], -2), metric)


def _measure(sums: np.ndarray, metric: str) -> np.ndarray:
    hits, totals = sums[..., 0, :], sums[..., 1, :]
    if metric == "accuracy":
        return hits.sum(axis=-1) / totals.sum(axis=-1)
    each = {"uar": hits / np.maximum(totals, 1), "f1": _f_measures(sums)}[metric]
    return each.sum(axis=-1) / (totals > 0).sum(axis=-1)


def _f_measures(sums: np.ndarray) -> np.ndarray:
    return 2 * sums[..., 0, :] / np.maximum(sums[..., 1, :] + sums[..., 2, :], 1)
