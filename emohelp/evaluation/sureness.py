"""Whether a model is right as often as it says it is."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from emohelp.evaluation.scores import Evaluation

BINS = 10
SURE = 0.8


def answers(result: Evaluation) -> pd.DataFrame:
    """For each utterance, the probability of its answer (``sure``), and whether it is ``right``."""
    rows = result.predictions
    sure = rows.filter(regex="^p_").max(axis=1)
    return pd.DataFrame({"sure": sure, "right": rows.predicted == rows.emotion})


def reliability(result: Evaluation) -> pd.DataFrame:
    """The mean of ``sure`` and of ``right``, and the ``count``, in ten equal bins of ``sure``."""
    each = answers(result)
    bins = each.groupby(np.minimum(each.sure * BINS // 1, BINS - 1).rename("bin"))
    return bins.mean().assign(count=bins.size())


def coverage(result: Evaluation, shares: np.ndarray) -> pd.Series:
    """The accuracy if only the surest share of the utterances gets an answer, for each share."""
    right = answers(result).sort_values("sure", ascending=False, kind="stable").right
    return pd.Series(
        {share: right.iloc[: max(1, round(share * len(right)))].mean() for share in shares}
    )


def summary(result: Evaluation) -> dict[str, float]:
    """The figures of a model's card, as fractions.

    The calibration error is the mean gap between ``sure`` and ``right`` over :func:`reliability`'s
    bins, weighted by their counts.
    """
    rows, bins, each = result.predictions, reliability(result), answers(result)
    return {
        "UAR": result.score("uar"),
        "anger AUC": roc_auc_score(rows.emotion == "anger", rows.p_anger),
        "calibration error": np.average((bins.sure - bins.right).abs(), weights=bins["count"]),
        "mean probability": each.sure.mean(),
        "share at 0.8 or more": (each.sure >= SURE).mean(),
        "right at 0.8 or more": each.right[each.sure >= SURE].mean(),
        "commonest answer": rows.predicted.value_counts(normalize=True).max(),
    }
