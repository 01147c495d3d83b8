"""A threshold for a rate of false alarms, and what it does on calls that did not set it."""

from typing import TypedDict

import numpy as np
from scipy import special

from emohelp.errors import InputError


class Share(TypedDict):
    """A proportion and its 95 % interval."""

    value: float
    low: float
    high: float


class Threshold(TypedDict):
    """A threshold, the rate and the numbers of labelled calls that set it, and what to expect."""

    threshold: float
    asked: float
    angry: int
    others: int
    recall: Share
    false_alarms: Share
    precision: Share


def check_labels(angry: np.ndarray) -> None:
    """Raise unless there are labels enough to set a threshold and to test it."""
    if angry.sum() < 1 or (~angry).sum() < 2:
        raise InputError(
            f"the labels have {angry.sum()} angry and {(~angry).sum()} other calls that can be "
            "read; a threshold needs at least 1 and 2, and a useful one some dozens"
        )


def set_threshold(scores: np.ndarray, angry: np.ndarray, rate: float) -> Threshold:
    """The score above which a new call that is not angry lies with a chance of at most ``rate``.

    Only the calls that are not angry set it, so the angry ones test it as they are. Each of the
    others is tested on the threshold that is set without it. A missing score is never flagged.
    """
    check_labels(angry)
    scores = np.nan_to_num(scores, nan=0.0)
    calm = np.sort(scores[~angry])
    value = calm[_place(len(calm), rate)]
    hits = int((scores[angry] > value).sum())
    place = _place(len(calm) - 1, rate)
    without_each = np.where(np.arange(len(calm)) <= place, calm[place + 1], calm[place])
    alarms = int((calm > without_each).sum())
    return {
        "threshold": float(value),
        "asked": rate,
        "angry": int(angry.sum()),
        "others": len(calm),
        "recall": _share(hits, int(angry.sum())),
        "false_alarms": _share(alarms, len(calm)),
        "precision": _share(hits, hits + alarms),
    }


def describe(found: Threshold) -> list[str]:
    """The threshold and its promises, in sentences."""

    def worded(of: Share) -> str:
        share, low, high = 100 * of["value"], 100 * of["low"], 100 * of["high"]
        return "unknown" if np.isnan(share) else f"{share:.0f} % ({low:.0f} to {high:.0f})"

    lines = [
        f"A call is flagged above the threshold {found['threshold']:.4g}, which is set for "
        f"{100 * found['asked']:g} % false alarms.",
        f"On labelled calls that did not set it ({found['angry']} angry, {found['others']} not), "
        f"with 95 % intervals: recall {worded(found['recall'])}, precision {worded(found['precision'])}, "
        f"false alarms {worded(found['false_alarms'])}.",
        "The precision holds where as many calls are angry as among the labelled ones.",
    ]
    if found["others"] < (needed := int(np.ceil(1 / found["asked"] - 1 - 1e-9))):
        lines.append(
            f"These labels can promise only {100 / (found['others'] + 1):.0f} % false alarms. "
            f"For the rate asked, label at least {needed} calls that are not angry."
        )
    return lines


def _place(count: int, rate: float) -> int:
    """A new score exceeds the k-th of n with a chance of 1 - k / (n + 1), whatever their law."""
    return min(int(np.ceil((count + 1) * (1 - rate) - 1e-9)), count) - 1


def _share(count: int, total: int) -> Share:
    """With Clopper and Pearson's 95 % interval."""
    return {
        "value": count / total if total else np.nan,
        "low": float(special.betaincinv(count, total - count + 1, 0.025)) if count else 0.0,
        "high": float(special.betaincinv(count + 1, total - count, 0.975))
        if count < total
        else 1.0,
    }
