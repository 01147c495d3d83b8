"""Read evaluations of ``gist`` as the paper does, and judge the paper's claims on them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from emohelp import corpora
from emohelp.environment import is_demo
from emohelp.errors import UnavailableError
from emohelp.evaluation.scores import Evaluation
from emohelp.report import text
from emohelp.report.papers import published
from emohelp.study import session
from emohelp.study.claims import Claim, beats, leads, reaches, table
from emohelp.study.data import FIVE, choose_classes, title
from emohelp.study.plan import chapters, results_of
from emohelp.study.results import Results
from emohelp.study.run import Run
from emohelp.systems import make_system
from emohelp.systems.base import System

ROLES = ("german", "english")
PROTOCOLS = ("monolingual", "cross-lingual", "bilingual")
# What the names of stored evaluations end in, for the first English corpus and for the second.
SUFFIXES = ("", " 2")
# The paper says "well above chance". This is our reading of "well".
WELL_ABOVE = 0.1


def gist_system(run: Run, **changes: object) -> System:
    """The paper's system, with a chapter's parameters and any further settings."""
    settings = {
        "window": run.window,
        "grid": (run.grid_bands, run.grid_steps),
        "variance": run.variance,
        "components": run.components,
        "hidden": run.hidden_sizes,
        "seeds": tuple(range(run.seed, run.seed + run.seeds)),
    }
    return make_system("gist", **settings | changes)


def english_corpora(run: Run) -> dict[str, str]:
    """A chapter's English corpora, by the suffix of their evaluations' names.

    The default first one is left out if it is missing and no stored result can stand in for it.
    """
    names = list(dict.fromkeys([run.english, run.second_english]))
    optional = len(names) > 1 and run.english == chapters()[run.chapter].settings()["english"]
    if optional and not (run.stored or session.current.strict):
        try:
            corpora.load(run.english)
        except UnavailableError as error:
            run.results.left_out[title(names.pop(0))] = str(error)
    return dict(zip(SUFFIXES, names, strict=False))


def monolingual(run: Run, system: System, data: str, classes: list[str]) -> Evaluation | None:
    """The monolingual chapter's evaluation of a corpus, if it has this system and these classes."""
    stored = results_of("monolingual")
    same = stored.parameters == run.parameters and stored.synthetic == is_demo()
    if same and repr(system) == repr(gist_system(run)):
        for result in stored.evaluations.values():
            if corpus_of(result) == data and set(result.classes) == set(classes):
                return result
    return None


def shared_classes(run: Run, english: str) -> list[str]:
    """The chapter's classes, or else those that the German and this English corpus share."""
    return choose_classes(run.classes, run.german, english)


def corpus_of(result: Evaluation) -> str:
    """The corpus that an evaluation tests on."""
    return result.predictions.corpus.iloc[0]


def stand_in(*english: str) -> str:
    """The sentence that goes with every English number."""
    names = [title(name) for name in english if name != "ldc"]
    verb = "stands" if len(names) == 1 else "stand"
    return f"{' and '.join(names)} {verb} in for the paper's LDC corpus." if names else ""


def runs_by_size(result: Evaluation) -> dict[str, list[str]]:
    """The columns of each hidden size, one a seed. ``"all"`` is the mean of the sizes' posteriors."""
    found: dict[str, list[str]] = {}
    for column in result.predictions.filter(regex="^M="):
        found.setdefault(column.split()[0].removeprefix("M="), []).append(column)
    return found


def over_seeds(result: Evaluation, size: str = "all") -> Evaluation:
    """All seeds' predictions as one evaluation, whose accuracy is the mean of theirs."""
    runs = [result.variant(column).predictions for column in runs_by_size(result)[size]]
    return replace(result, predictions=pd.concat(runs, ignore_index=True))


def best_size(result: Evaluation) -> str:
    """The paper's choice: the hidden size with the best accuracy on the test folds."""
    sizes = [size for size in runs_by_size(result) if size != "all"]
    return max(sizes, key=lambda size: over_seeds(result, size).score())


def as_the_paper(result: Evaluation) -> Evaluation:
    """The best size's predictions, over all seeds."""
    return over_seeds(result, best_size(result))


def part(both: Evaluation, alone: Evaluation) -> Evaluation:
    """The rows of a bilingual evaluation that a monolingual one has too."""
    return both.where(both.predictions.id.isin(alone.predictions.id))


def protocol_table(results: Mapping[str, Evaluation]) -> pd.DataFrame:
    """Each evaluation's accuracy by the paper's protocol and with no look, beside chance."""
    rows = {
        name: {
            "best M": f"{text.with_interval(as_the_paper(result))}, M = {best_size(result)}",
            "no look": text.percent(over_seeds(result).score()),
            "chance": text.percent(result.majority().score()),
        }
        for name, result in results.items()
    }
    return pd.DataFrame(rows).T


def worst_confusion(result: Evaluation) -> tuple[str, str]:
    """The true class and the wrong answer that has the largest share of a row."""
    return _errors(text.row_percentages(result)).idxmax()


def headlines(*, look: bool = True, second: bool = False) -> dict[tuple[str, str], Evaluation]:
    """Our counterparts of the paper's Tables 1 to 3, from the stored results.

    Parameters
    ----------
    look : bool
        Take the hidden size that is best on the test folds, as the paper does, or else the mean
        posterior of all sizes.
    second : bool
        Take the experiments with the second English corpus. Those that were not run are absent.

    Returns
    -------
    dict
        An ``Evaluation`` of all the seeds' predictions, by protocol and by the language tested.

    Examples
    --------
    >>> headlines()["monolingual", "german"].speakers
    10
    """
    read, suffix = as_the_paper if look else over_seeds, SUFFIXES[second]
    found = {}
    for protocol in PROTOCOLS:
        stored = results_of(protocol).evaluations
        for role in ROLES:
            if f"both{suffix}" in stored:
                alone = stored[f"{role} alone{suffix}"]
                found[protocol, role] = part(read(stored[f"both{suffix}"]), alone)
            elif role + suffix in stored:
                found[protocol, role] = read(stored[role + suffix])
    return found


def counterpart(chapter: Results, role: str, result: Evaluation) -> bool:
    """Whether a chapter's result for a language has the paper's own corpora and classes."""
    used = [role] if chapter.notebook.endswith("monolingual") else ROLES
    own = all(chapter.parameters[r] == {"german": "emodb", "english": "ldc"}[r] for r in used)
    return own and set(result.classes) == set(FIVE) and not chapter.synthetic


def claims() -> pd.DataFrame:
    """Every headline claim of the paper, judged on the stored results by the paper's protocol.

    Returns
    -------
    pandas.DataFrame
        As :func:`emohelp.study.claims.table` gives it. The six accuracies come first.

    Examples
    --------
    >>> claims().index[0]
    'German monolingual accuracy reaches 82.7 %'
    """
    ours, paper = headlines(), published("kalinli")
    scores = [
        reaches(
            f"{role.title()} {protocol} accuracy reaches {paper['accuracy'][protocol][role]} %",
            result,
            paper["accuracy"][protocol][role] / 100,
            stand_in=not counterpart(results_of(protocol), role, result),
        )
        for (protocol, role), result in ours.items()
    ]
    earlier = replace(
        scores[1],
        statement=f"English beats the {paper['earlier']:g} % of earlier systems on LDC",
        bar=paper["earlier"] / 100,
    )
    return table([*scores, earlier, *(claim for role in ROLES for claim in _trends(role, ours))])


def _trends(role: str, ours: Mapping[tuple[str, str], Evaluation]) -> Iterator[Claim]:
    """The claims that do not depend on the corpus, so that a stand-in can test them."""
    mono, cross, both = (ours[protocol, role] for protocol in PROTOCOLS)
    language, accuracy = role.title(), published("kalinli")["accuracy"]

    def extreme(statement: str, result: Evaluation, names: list[str], sign: int) -> Claim:
        def gaps(rates: pd.DataFrame) -> pd.Series:
            recalls = sign * pd.Series(np.diag(rates), rates.index)
            return pd.concat([recalls[name] - recalls.drop(names) for name in names])

        testable = set(names) < set(result.classes)
        return leads(statement, result, gaps) if testable else Claim(statement, stand_in=True)

    def against(statement: str, first: Evaluation, second: Evaluation, by: float = 0) -> Claim:
        # The chapters can be run with different corpora, classes or seeds.
        paired = sorted(first.predictions.id) == sorted(second.predictions.id)
        return beats(statement, first, second, by=by) if paired else Claim(statement)

    def confused(rates: pd.DataFrame) -> pd.Series:
        errors = _errors(rates)
        return errors["happiness", "anger"] - errors.drop(("happiness", "anger"))

    best = ["anger", "sadness"] if role == "german" else ["anger"]
    yield extreme(f"{language} recognises {' and '.join(best)} best", mono, best, 1)
    statement = f"{language}'s largest confusion is happiness taken for anger"
    testable = {"anger", "happiness"} <= set(mono.classes)
    yield leads(statement, mono, confused) if testable else Claim(statement, stand_in=True)
    yield against(f"{language}'s own model beats the other language's", mono, cross)
    bar = cross.majority().score() + WELL_ABOVE
    statement = (
        f"{language} cross-lingual accuracy is well above chance (at least {100 * bar:.0f} %)"
    )
    yield reaches(statement, cross, bar)
    yield extreme(f"{language} neutral is the hardest across languages", cross, ["neutral"], -1)
    loss = accuracy["monolingual"]["german"] - accuracy["bilingual"]["german"]
    alone = as_the_paper(results_of("bilingual").evaluations[f"{role} alone"])
    statement = f"{language} loses little in a bilingual model (at most {loss:.1f} points)"
    yield against(statement, both, alone, -loss / 100)


def _errors(rates: pd.DataFrame) -> pd.Series:
    cells = rates.stack()
    return cells[[true != said for true, said in cells.index]]
