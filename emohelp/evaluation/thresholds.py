"""What a probability is worth: thresholds for a rare class, and calibration."""

import numpy as np
import pandas as pd

from emohelp.evaluation.scores import Evaluation


def operating_points(
    result: Evaluation, thresholds: np.ndarray, share: float, emotion: str = "anger"
) -> pd.DataFrame:
    """Recall, false alarms and precision at each threshold, if ``share`` of all turns are ``emotion``.

    The first two do not depend on the share. Precision follows from them by Bayes' rule.
    """
    flagged = result.predictions[f"p_{emotion}"].to_numpy()[:, None] >= thresholds
    members = (result.predictions.emotion == emotion).to_numpy()
    recall, alarms = flagged[members].mean(axis=0), flagged[~members].mean(axis=0)
    points = pd.DataFrame({"recall": recall, "false alarms": alarms}, thresholds)
    return points.assign(precision=share * points.recall / (share * recall + (1 - share) * alarms))


def confidence(result: Evaluation) -> float:
    """The mean probability of the answer, with classes weighted equally. Calibrated, it is the UAR."""
    rows = result.predictions
    return float(rows.filter(regex="^p_").max(axis=1).groupby(rows.emotion).mean().mean())
