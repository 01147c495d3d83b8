"""Scores in words and plain tables: classes in per cent, concordances as they are."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from emohelp.evaluation.comparison import TOO_FEW, Comparison, paired_test, verdict
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.uncertainty import FEWEST_TO_COMPARE

METRIC_NAMES = {"accuracy": "accuracy", "uar": "UAR", "f1": "f1", "ccc": "CCC"}
SYNTHETIC = "The data is synthetic: these scores say nothing about real speech."
TOO_FEW_SPEAKERS = (
    f"There are too few speakers to tell systems apart: that takes at least {FEWEST_TO_COMPARE}."
)
_CONDITIONS = {
    "test": "tested on {}",
    "adapt": "adapted to each test {}'s unlabelled audio",
    "apart": "{} kept apart between training and test",
    "split": "split as the column {} gives",
    "augment": "trained with simulated copies ({})",
    "through": "tested through a simulated channel ({})",
}


def percent(fraction: float) -> str:
    """``0.8271`` as ``"82.7"``."""
    return f"{100 * fraction:.1f}"


def number(value: float, metric: str, sign: str = "") -> str:
    """A score as it is printed: in per cent, but for a concordance. ``sign`` may be ``"+"``."""
    return f"{value:{sign}.3f}" if metric == "ccc" else f"{100 * value:{sign}.1f}"


def with_interval(result: Result, metric: str | None = None) -> str:
    """A score and its 95 % interval over speakers, as ``"82.7 (78.0–86.9)"``."""
    metric = metric or result.metrics[0]
    return _spanned(result.score(metric), *result.interval(metric), metric)


def difference(first: Result, second: Result, metric: str | None = None) -> str:
    """The paired difference in points, with its interval and p."""
    test = paired_test(first, second, metric)
    gap = _gap(test["difference"], test["low"], test["high"], metric or first.metrics[0])
    if first.speakers < FEWEST_TO_COMPARE:
        return f"{gap} ({TOO_FEW} to tell)"
    p = p_value(test["p"])
    return f"{gap}, p {p}" if p.startswith("<") else f"{gap}, p = {p}"


def p_value(p: float) -> str:
    """Three decimals, rounded down so that a p under 0.05 never reads 0.050."""
    if np.isnan(p):
        return ""
    return "< 0.001" if p < 0.001 else f"{np.floor(1000 * p) / 1000:.3f}"


def compared(first: Result, second: Result, metric: str | None = None) -> str:
    """The words for "first is ... second": ``"better than"`` or ``"worse than"`` at p < 0.05.

    Otherwise they are ``"not clearly different from"``, or say that the speakers are too few.
    """
    test = paired_test(first, second, metric)
    said = verdict(test["difference"], test["p"], first.speakers)
    if said == TOO_FEW:
        return f"tested on {TOO_FEW} to be compared with"
    return f"{said} than" if said in ("better", "worse") else f"{said} from"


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


def metric_table(results: Mapping[str, Result]) -> pd.DataFrame:
    """A row for each result, with its counts and every score with its interval."""
    rows = {
        name: {"clips": len(result.predictions), "speakers": result.speakers}
        | {METRIC_NAMES[metric]: with_interval(result, metric) for metric in result.metrics}
        for name, result in results.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def breakdown(result: Result | Comparison, column: str) -> pd.DataFrame:
    """``result.by(column)`` in words: counts, and each score with its interval."""
    scores = result.by(column)
    table = scores[["n", "speakers"]].rename(columns={"n": "clips"})
    for metric in filter(scores.__contains__, METRIC_NAMES):
        spans = scores[[metric, f"{metric}_low", f"{metric}_high"]].to_numpy()
        table[METRIC_NAMES[metric]] = [_spanned(x, low, high, metric) for x, low, high in spans]
    return table


def difference_table(comparison: Comparison, metric: str | None = None) -> pd.DataFrame:
    """``comparison.differences(metric)`` in words, with a row for each pair of systems."""
    rows = {
        f"{pair.first} - {pair.second}": {
            METRIC_NAMES[pair.metric]: _gap(pair.difference, pair.low, pair.high, pair.metric),
            "p": p_value(pair.p),
            "p (Holm)": p_value(pair.p_holm),
            "the first is": pair.verdict,
        }
        for pair in comparison.differences(metric).itertuples()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def system_name(result: Result) -> str:
    """What a result's condition calls its system or model."""
    names = [str(result.condition.get(key) or "") for key in ("system", "model")]
    return "{} ({})".format(*names) if all(names) else "".join(names) or "system"


def conditions(result: Result) -> list[str]:
    """A phrase for each way in which a result was not run plainly."""
    phrases = []
    for key, phrase in _CONDITIONS.items():
        value = result.condition.get(key)
        if value and value != "none":
            values = value if isinstance(value, list | tuple) else [value]
            phrases.append(phrase.format(", ".join(map(str, values))))
    if result.condition.get("grouped") is False:
        phrases.append("with the same speakers in training and test, which flatters")
    return phrases


def cautions(result: Result) -> list[str]:
    """A sentence for each thing that a reader must know before trusting a result."""
    facts = result.condition
    said = [SYNTHETIC] if facts.get("synthetic") else []
    if isinstance(heard := facts.get("trained_on"), list):
        said.append(f"The model was trained on {', '.join(heard)}, so its score there flatters it.")
    if isinstance(unknown := facts.get("left_out"), dict):
        listed = ", ".join(f"{name} ({count})" for name, count in unknown.items())
        said.append(f"Clips of classes that the model does not know were left out: {listed}.")
    return said


def report(result: Result | Comparison, *, by: str | None = None) -> str:
    """A result for the terminal.

    Parameters
    ----------
    result : Evaluation, Ratings or Comparison
        What ``emohelp.evaluate`` returned.
    by : str, optional
        A column, for whose values the scores are also given.

    Returns
    -------
    str
        How it was run, the scores with their intervals, and the confusions or the paired
        differences. Apart from the data's own names, it is ASCII.

    Examples
    --------
    >>> clips = pd.DataFrame({"speaker": list("aabb"), "emotion": ["anger", "neutral"] * 2})
    >>> result = Evaluation.of(clips, predicted=clips.emotion, condition={"system": "light"})
    >>> report(result).splitlines()[0]
    'light: 4 utterances of 2 unseen speakers'
    """
    results = result if isinstance(result, Comparison) else {system_name(result): result}
    first = next(iter(results.values()))
    parts = [_heading(name, each) for name, each in results.items()]
    parts = ["\n".join(parts)]
    parts += cautions(first)
    if count := len(result.skipped):
        parts.append(f"Skipped {count} unusable clip{'s' * (count > 1)}.")
    if isinstance(result, Comparison):
        parts.append("Scores (95 % interval):\n" + _plain(metric_table(result)))
        if first.speakers < FEWEST_TO_COMPARE:
            parts.append(TOO_FEW_SPEAKERS)
        elif len(result) > 1:
            parts.append("Paired differences (95 % interval):\n" + _plain(difference_table(result)))
    elif isinstance(result, Evaluation):
        scores = {
            "% (95 % interval)": [with_interval(result, metric) for metric in result.metrics],
            "chance": [percent(result.majority().score(metric)) for metric in result.metrics],
        }
        parts.append(_plain(pd.DataFrame(scores, [METRIC_NAMES[m] for m in result.metrics])))
        parts.append(
            "Rows are true classes, columns are predictions:\n" + _plain(result.confusion())
        )
    else:
        parts.append(f"CCC (95 % interval): {with_interval(result)}")
    if by is not None:
        parts.append(f"By {by}:\n" + _plain(breakdown(result, by)))
    return "\n\n".join(parts)


def _heading(name: str, result: Result) -> str:
    # Whom a finished model has heard is not known here.
    finished = result.condition.get("model") and not result.condition.get("system")
    unseen = "" if finished or result.condition.get("grouped") is False else "unseen "
    rated = f"{result.target} in " if isinstance(result, Ratings) else ""
    speakers = f"{result.speakers} {unseen}speaker{'s' * (result.speakers > 1)}"
    count = f"{rated}{len(result.predictions)} utterances of {speakers}"
    return f"{', '.join([name, *conditions(result)])}: {count}"


def _plain(table: pd.DataFrame) -> str:
    """A table with hyphens in its intervals, since not every terminal has a dash."""
    return table.replace("–", "-", regex=True).to_string()


def _spanned(score: float, low: float, high: float, metric: str) -> str:
    if np.isnan(low):
        return number(score, metric)
    if metric == "ccc":
        return f"{score:.3f} ({low:.3f} to {high:.3f})"
    return f"{percent(score)} ({percent(min(low, 0.999))}–{percent(high)})"


def _gap(gap: float, low: float, high: float, metric: str) -> str:
    numbers = [number(value, metric, "+") for value in (gap, low, high)]
    return "{} ({} to {})".format(*numbers) if np.isfinite(low) else numbers[0]
