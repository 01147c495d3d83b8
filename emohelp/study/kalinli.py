"""Read an evaluation of ``gist`` as the paper does, and without a look at the test folds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from emohelp.evaluation.scores import Evaluation
from emohelp.report import text
from emohelp.report.papers import published
from emohelp.study.data import title
from emohelp.systems import make_system
from emohelp.systems.base import System

VARIANTS = "M=.*"


def gist_system(parameters: Mapping[str, Any]) -> System:
    """The paper's system, with a notebook's parameters."""
    first = parameters.get("seed", 0)
    return make_system(
        "gist",
        window=parameters["window"],
        grid=(parameters["grid_bands"], parameters["grid_steps"]),
        variance=parameters["variance"],
        hidden=parameters.get("hidden_sizes", ()),
        seeds=tuple(range(first, first + parameters.get("seeds", 1))),
    )


def stand_in(english: str) -> str:
    """The sentence that goes with every English number."""
    return "" if english == "ldc" else f"{title(english)} stands in for the paper's LDC corpus."


def runs_by_size(result: Evaluation) -> dict[str, list[str]]:
    """The columns of each hidden size, one a seed. ``"all"`` is the mean of the sizes' posteriors."""
    found: dict[str, list[str]] = {}
    for column in result.predictions.filter(regex=VARIANTS):
        found.setdefault(column.split()[0].removeprefix("M="), []).append(column)
    return found


def over_seeds(result: Evaluation, size: str = "all") -> Evaluation:
    """All seeds' predictions as one evaluation, whose accuracy is the mean of theirs."""
    runs = [result.variant(column).predictions for column in runs_by_size(result)[size]]
    return Evaluation(pd.concat(runs, ignore_index=True))


def best_size(result: Evaluation) -> str:
    """The paper's choice: the hidden size with the best accuracy on the test folds."""
    sizes = [size for size in runs_by_size(result) if size != "all"]
    return max(sizes, key=lambda size: over_seeds(result, size).score())


def as_the_paper(result: Evaluation, corpus: str | None = None) -> Evaluation:
    """The best size over all seeds, on one corpus of the evaluation or on the whole."""
    chosen = over_seeds(result, best_size(result))
    return chosen.on(corpus) if corpus else chosen


def protocol_table(results: Mapping[str, Evaluation], best: str | None = None) -> pd.DataFrame:
    """Both protocols for each evaluation. ``best`` is the size, if it was chosen elsewhere."""
    rows = {}
    for name, result in results.items():
        size = best or best_size(result)
        for protocol, chosen in ((f"best M = {size}", size), ("no look", "all")):
            row = text.score_table({name: over_seeds(result, chosen)}).loc[name].drop("utterances")
            scores = [result.variant(column).score() for column in runs_by_size(result)[chosen]]
            row["seeds' range"] = f"{text.percent(np.min(scores))}–{text.percent(np.max(scores))}"
            rows[name, protocol] = row
    return pd.DataFrame(rows).T


def by_size(results: Mapping[str, Evaluation]) -> pd.DataFrame:
    """Mean accuracy with a row for each hidden size and a column for each evaluation."""
    return pd.DataFrame(
        {
            name: {
                int(m): over_seeds(result, m).score() for m in runs_by_size(result) if m != "all"
            }
            for name, result in results.items()
        }
    )


def worst_confusion(result: Evaluation) -> tuple[str, str]:
    """The true class and the wrong answer that has the largest share of a row."""
    shares = text.row_percentages(result).stack()
    return shares[[true != said for true, said in shares.index]].idxmax()


def recalls(result: Evaluation) -> pd.Series:
    """Each class's recall in per cent, best first."""
    shares = text.row_percentages(result)
    return pd.Series({name: shares.loc[name, name] for name in shares.index}).sort_values()[::-1]


def claims(ours: Mapping[tuple[str, str], Evaluation]) -> pd.DataFrame:
    """The paper's claims and their verdicts, from results by protocol and by language."""
    paper = published("kalinli")["accuracy"]
    rows = {}
    for role in ("german", "english"):
        mono, cross, both = (ours[protocol, role] for protocol in paper)
        low, high = mono.interval()
        lost = 100 * (mono.score() - both.score())
        allowed = paper["monolingual"]["german"] - paper["bilingual"]["german"]
        best = list(recalls(mono).index[:2])
        true, said = worst_confusion(mono)
        hardest = recalls(cross).index[-1]
        found = {
            f"accuracy is {paper['monolingual'][role]} % (within our interval)": (
                text.with_interval(mono),
                low <= paper["monolingual"][role] / 100 <= high,
            ),
            "anger is among the two classes recognised best": (", ".join(best), "anger" in best),
            "the largest confusion is happiness taken for anger": (
                f"{true} for {said}",
                (true, said) == ("happiness", "anger"),
            ),
            "a model of the other language does worse": (
                f"{text.percent(cross.score())} against {text.percent(mono.score())}",
                cross.score() < mono.score(),
            ),
            "but is well above chance (by 10 points or more)": (
                f"{text.with_interval(cross)} against {text.percent(cross.majority().score())}",
                cross.score() >= cross.majority().score() + 0.1,
            ),
            "and finds neutral hardest": (hardest, hardest == "neutral"),
            f"a bilingual model loses little (at most {allowed:.1f} points)": (
                f"{-lost:+.1f} points",
                lost <= allowed,
            ),
        }
        for claim, (evidence, held) in found.items():
            rows[role.title(), claim] = {
                "ours": evidence,
                "verdict": "held" if held else "did not hold",
            }
    return pd.DataFrame(rows).T
