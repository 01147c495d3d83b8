"""Scores of predictions, with uncertainty from resampling speakers rather than utterances."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from emohelp.corpora import classes_of

METRICS = ("accuracy", "uar", "f1")
ROWS = ["id", "corpus", "speaker", "emotion"]
RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What a system said of each test utterance. Every score is derived from that.

    ``predictions`` has ``id``, ``corpus``, ``speaker``, ``emotion`` (the truth), ``predicted``, a
    ``p_<class>`` for each class, and a column of classes for each variant of the system.
    """

    predictions: pd.DataFrame

    @classmethod
    def of(cls, table: pd.DataFrame, /, **answers: Any) -> Self:
        """The evaluation of a corpus table's rows, given ``predicted`` and any other columns."""
        return cls(table[ROWS].reset_index(drop=True).assign(**answers))

    @property
    def classes(self) -> list[str]:
        """The true and the predicted classes."""
        labels = pd.concat([self.predictions.emotion, self.predictions.predicted])
        return list(classes_of(pd.DataFrame({"emotion": labels})))

    def variant(self, column: str) -> Self:
        """The evaluation of one variant, such as ``"M=62 seed=0"``."""
        return replace(
            self, predictions=self.predictions.assign(predicted=self.predictions[column])
        )

    def on(self, corpus: str) -> Self:
        """The part of the evaluation whose utterances come from one corpus."""
        return replace(self, predictions=self.predictions[self.predictions.corpus == corpus])

    def confusion(self) -> pd.DataFrame:
        """Counts, with a row for each true class and a column for each prediction."""
        return pd.DataFrame(self.by_speaker().sum(axis=0), self.classes, self.classes)

    def score(self, metric: str = "accuracy") -> float:
        """``accuracy``, ``uar`` (mean recall) or ``f1`` (mean F-measure), as a fraction."""
        return float(measure(self.by_speaker().sum(axis=0), metric))

    def interval(self, metric: str = "accuracy") -> tuple[float, float]:
        """The 95 % percentile interval of a bootstrap over speakers. One speaker gives none."""
        return _percentiles(measure(_resample(self.by_speaker()), metric))

    def f_measures(self) -> pd.Series:
        """The F-measure of each class."""
        return pd.Series(_f_measures(self.confusion().to_numpy()), self.classes)

    def majority(self) -> Self:
        """The evaluation of always answering with the most frequent class: chance level."""
        commonest = self.predictions.emotion.mode()[0]
        return replace(self, predictions=self.predictions.assign(predicted=commonest))

    def summary(self) -> dict[str, Any]:
        """Everything as plain values, for JSON. Scores are fractions."""
        speakers = int(self.predictions.speaker.nunique())
        return {
            "n": len(self.predictions),
            "speakers": speakers,
            **{metric: self.score(metric) for metric in METRICS},
            "intervals": {m: self.interval(m) if speakers > 1 else None for m in METRICS},
            "chance": {metric: self.majority().score(metric) for metric in METRICS},
            "classes": self.classes,
            "confusion": self.confusion().to_numpy().tolist(),
        }

    def by_speaker(self, classes: list[str] | None = None) -> np.ndarray:
        """A confusion matrix for each speaker, in sorted order: (speakers, true, predicted)."""
        rows, order = self.predictions, pd.Index(classes or self.classes)
        speakers = pd.factorize(rows.speaker, sort=True)[0]
        counts = np.zeros((speakers.max() + 1, len(order), len(order)), int)
        cells = speakers, order.get_indexer(rows.emotion), order.get_indexer(rows.predicted)
        np.add.at(counts, cells, 1)
        return counts


def measure(confusion: np.ndarray, metric: str) -> np.ndarray:
    """A metric of matrices shaped (..., true, predicted). A class with no utterance is left out."""
    hits, totals = np.diagonal(confusion, axis1=-2, axis2=-1), confusion.sum(axis=-1)
    if metric == "accuracy":
        return hits.sum(axis=-1) / totals.sum(axis=-1)
    each = {"uar": hits / np.maximum(totals, 1), "f1": _f_measures(confusion)}[metric]
    return each.sum(axis=-1) / (totals > 0).sum(axis=-1)


def paired_test(
    first: Evaluation, second: Evaluation, metric: str = "accuracy"
) -> dict[str, float]:
    """How much better ``first`` is on the same utterances: difference, 95 % interval and p.

    The two-sided p comes from swapping the two systems' answers for random sets of speakers.
    """
    if sorted(first.predictions.id) != sorted(second.predictions.id):
        raise ValueError("a paired test needs two evaluations of the same utterances")
    classes = sorted({*first.classes, *second.classes})
    a, b = first.by_speaker(classes), second.by_speaker(classes)
    difference = first.score(metric) - second.score(metric)
    low, high = _percentiles(measure(_resample(a), metric) - measure(_resample(b), metric))
    swaps = np.random.default_rng(0).integers(2, size=(RESAMPLES, len(a))).astype(float)
    moved = np.tensordot(swaps, b - a, 1)
    null = measure(a.sum(axis=0) + moved, metric) - measure(b.sum(axis=0) - moved, metric)
    p = (np.sum(np.abs(null) >= abs(difference) - 1e-12) + 1) / (RESAMPLES + 1)
    return {"difference": difference, "low": low, "high": high, "p": float(p)}


def _f_measures(confusion: np.ndarray) -> np.ndarray:
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    return 2 * hits / np.maximum(confusion.sum(axis=-1) + confusion.sum(axis=-2), 1)


def _resample(by_speaker: np.ndarray) -> np.ndarray:
    """Summed matrices of speakers drawn with replacement. The draws depend on their number alone."""
    count = len(by_speaker)
    drawn = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    times = np.bincount((drawn + count * np.arange(RESAMPLES)[:, None]).ravel(), None, drawn.size)
    return np.tensordot(times.reshape(RESAMPLES, count).astype(float), by_speaker, 1)


def _percentiles(values: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
