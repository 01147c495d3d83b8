"""Scores in words and plain tables. Everything here is in per cent."""

from collections.abc import Mapping

import pandas as pd

from emohelp.evaluation.scores import METRICS, Evaluation, paired_test

METRIC_NAMES = {"accuracy": "accuracy", "uar": "UAR", "f1": "f1"}


def percent(fraction: float) -> str:
    """``0.8271`` as ``"82.7"``."""
    return f"{100 * fraction:.1f}"


def with_interval(result: Evaluation, metric: str = "accuracy") -> str:
    """A score and its 95 % interval over speakers, as ``"82.7 (78.0–86.9)"``."""
    if result.predictions.speaker.nunique() < 2:
        return percent(result.score(metric))
    return "{} ({}–{})".format(*map(percent, (result.score(metric), *result.interval(metric))))


def difference(first: Evaluation, second: Evaluation, metric: str = "accuracy") -> str:
    """The paired difference in points, with its interval and p."""
    test = paired_test(first, second, metric)
    gap, low, high = (100 * test[name] for name in ("difference", "low", "high"))
    p = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    return f"{gap:+.1f} ({low:+.1f} to {high:+.1f}), {p}"


def compared(first: Evaluation, second: Evaluation, metric: str = "accuracy") -> str:
    """``"better than"``, ``"worse than"`` or ``"not clearly different from"``, at p < 0.05."""
    test = paired_test(first, second, metric)
    if test["p"] >= 0.05:
        return "not clearly different from"
    return "better than" if test["difference"] > 0 else "worse than"


def score_table(results: Mapping[str, Evaluation]) -> pd.DataFrame:
    """A row for each evaluation: its size, accuracy and UAR with intervals, and chance level."""
    rows = {
        name: {
            "utterances": len(result.predictions),
            "accuracy": with_interval(result),
            "UAR": with_interval(result, "uar"),
            "chance accuracy": percent(result.majority().score()),
        }
        for name, result in results.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def anger_table(results: Mapping[str, Evaluation]) -> pd.DataFrame:
    """Polzehl's measures, with a row for each evaluation of anger against non-anger."""
    rows = {
        name: {
            "f1": with_interval(result, "f1"),
            "accuracy": percent(result.score()),
            "F anger": percent(result.f_measures()["anger"]),
            "F non-anger": percent(result.f_measures()["non-anger"]),
        }
        for name, result in results.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def row_percentages(result: Evaluation) -> pd.DataFrame:
    """The confusion matrix as the paper prints it: each true class sums to 100."""
    counts = result.confusion()
    counts = counts[counts.sum(axis=1) > 0]
    return 100 * counts.div(counts.sum(axis=1), axis=0)


def report(result: Evaluation, *, system: str, adapt: str = "none") -> str:
    """An evaluation for the terminal."""
    rows = result.predictions
    scores = {
        "% (95 % interval)": [with_interval(result, metric) for metric in METRICS],
        "chance": [percent(result.majority().score(metric)) for metric in METRICS],
    }
    adapted = "" if adapt == "none" else f", adapted to each test {adapt}'s unlabelled audio"
    parts = [
        f"{system}{adapted}: {len(rows)} utterances of {rows.speaker.nunique()} unseen speakers",
        pd.DataFrame(scores, list(METRIC_NAMES.values())).to_string(),
        "Rows are true classes, columns are predictions:\n" + result.confusion().to_string(),
    ]
    return "\n\n".join(parts)
