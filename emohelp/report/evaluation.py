"""One page about a user's own data: the corpus, its faults, the results and the methods."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from emohelp.corpora import classes_of
from emohelp.corpora.paths import readable
from emohelp.evaluation.comparison import Comparison
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.uncertainty import FEWEST_TO_COMPARE
from emohelp.report import audit, figures, text
from emohelp.report.methods import methods
from emohelp.report.page import Page, check_folder

_KIND = "evaluation"
_TABLES = (
    *("corpus", "speakers", "duplicates", "skipped", "scores"),
    *("differences", "breakdown", "confusions", "errors"),
)
# Columns that locate a clip or restate its label, so that a tie to the label means nothing.
_NOT_CAUSES = ("id", "file", "start", "end", "emotion", "listeners", "distortion")
_FOLDERS = re.compile(r"""(?<![^\s('"])(?:[A-Za-z]:)?[/\\]+(?:[^/\\:\n]+[/\\])+""")
_MOST_ERRORS = 20


def check_report(directory: str | Path) -> None:
    """Raise ``InputError`` now if :func:`write_report` would refuse this folder after the work."""
    check_folder(directory, _KIND, _TABLES)


def write_report(
    result: Result | Comparison,
    directory: str | Path,
    *,
    by: str | None = None,
    training: pd.DataFrame | None = None,
) -> Path:
    """Write a page on a result and its corpus, and each of its tables as CSV and LaTeX.

    The page needs no other file, and holds no audio and no absolute path.

    Parameters
    ----------
    result : Evaluation, Ratings or Comparison
        What ``emohelp.evaluate`` returned.
    directory : str or pathlib.Path
        The folder. An earlier report in it is replaced, and no other file.
    by : str, optional
        A column, for whose values the scores are also given.
    training : pandas.DataFrame, optional
        The corpus table that was trained on. Its clips are searched for duplicates too.

    Returns
    -------
    pathlib.Path
        The page, ``index.html``.

    Examples
    --------
    >>> import tempfile
    >>> clips = pd.DataFrame({"id": range(4), "speaker": list("aabb"), "emotion": list("xyxy")})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_report(Evaluation.of(clips, predicted=list("xyxx")), folder).name
    'index.html'
    """
    check_report(directory)
    named = result if isinstance(result, Comparison) else {"": result}
    clips = _with_training(next(iter(named.values())), training)
    seconds, pairs = audit.listen(clips)
    clips = _without_folders(clips)
    unplaced = map(_publishable, named.values())
    results = {
        str(_file_name(name)) or text.system_name(each): each
        for name, each in zip(named, unplaced, strict=True)
    }
    first = next(iter(results.values()))
    rows = first.predictions

    corpora = ", ".join(map(str, rows.corpus.unique())) if "corpus" in rows else "your data"
    page = Page(f"Results on {corpora}", kind=_KIND)
    for caution in text.cautions(first):
        page.note(caution)
    leader = max(results, key=lambda name: results[name].score(first.headline))
    page.paragraph(
        f"{leader} has {'the highest' if len(results) > 1 else 'a'} "
        f"{text.METRIC_NAMES[first.headline]}{':' if len(results) > 1 else ' of'} "
        f"{text.with_interval(results[leader], first.headline)}",
        f" for {first.target}" if isinstance(first, Ratings) else " %",
        *(f", {phrase}" for phrase in text.conditions(first)),
        ". Brackets hold 95 % intervals over speakers.",
    )
    _corpus(page, first, seconds[: len(rows)])
    _faults(page, first, clips, pairs, seconds, Comparison(results).skipped)
    _scores(page, Comparison(results), by)
    _errors(page, results, leader)
    paragraph, references = methods(results)
    page.heading("Methods")
    page.paragraph(paragraph)
    page.items(references)
    return page.write(directory)


def _corpus(page: Page, result: Result, seconds: np.ndarray) -> None:
    rows = result.predictions
    page.heading("The corpus")
    facts = [f"{len(rows)} clips of {result.speakers} speakers were tested."]
    if len(heard := seconds[np.isfinite(seconds)]):
        facts.append(
            f"They last {heard.sum() / 60:.1f} minutes: from {heard.min():.1f} to {heard.max():.1f} s, "
            f"with a median of {np.median(heard):.1f} s."
        )
    for column in rows.columns.intersection(["language", "sex"]):
        if (
            counts := rows[rows[column].fillna("") != ""]
            .groupby(column)
            .speaker.nunique()
            .to_dict()
        ):
            facts.append(
                f"Speakers by {column}: {', '.join(f'{k} {n}' for k, n in counts.items())}."
            )
    page.paragraph(" ".join(facts))
    if isinstance(result, Ratings):
        spread = ["count", "mean", "std", "min", "median", "max"]
        table = result.truth.agg(spread).to_frame(result.target).T.astype({"count": int})
        page.table(_flat(table.round(2), "rating"), "The ratings.", name="corpus")
        each = result.truth.groupby(rows.speaker).agg(["count", "mean", "std"]).round(2)
    else:
        table = rows.groupby("emotion").speaker.agg(clips="size", speakers="nunique")
        table["% of clips"] = (100 * table.clips / len(rows)).round(1)
        page.table(_flat(table.loc[classes_of(rows)], "class"), "The classes.", name="corpus")
        each = pd.crosstab(rows.speaker, rows.emotion)[classes_of(rows)]
    page.table(_flat(each, "speaker"), "Each speaker's clips.", name="speakers", most=12)


def _faults(
    page: Page,
    result: Result,
    clips: pd.DataFrame,
    pairs: pd.DataFrame,
    seconds: np.ndarray,
    skipped: tuple[str, ...],
) -> None:
    rows = result.predictions
    rated = isinstance(result, Ratings)
    found = ([] if rated else audit.imbalance(rows.emotion)) + audit.uneven_speakers(rows.speaker)
    for column in _possible_causes(result):
        values = rows[column].fillna("").astype(str)
        if isinstance(result, Ratings):
            found += audit.rating_ties(result.truth, values)
        elif rows.emotion.nunique() > 1:
            found += audit.class_ties(rows.emotion, values)
    label = result.target if isinstance(result, Ratings) else "emotion"
    facts = clips.reindex(columns=["speaker", label]).set_axis(["speaker", "label"], axis=1)
    facts.insert(0, "clip", _clip_names(clips))
    a, b = (facts.iloc[pairs[side]].reset_index(drop=True) for side in ("first", "second"))
    if len(pairs):
        found.append(
            f"Pairs of clips that are duplicates or near-duplicates of one recording: {len(pairs)}. Of "
            f"those, {(a.speaker != b.speaker).sum()} are under two speakers, which lets a system hear "
            f"its test clips, and {(a.label != b.label).sum()} under two labels."
        )
    if skipped:
        found.append(f"Clips that could not be used, and are in no score: {len(skipped)}.")
    page.heading("What looks wrong")
    page.items(found or ["Nothing was found."])
    page.paragraph(
        "We looked at the balance of the data, and at whether the speaker, the sentence or another "
        f"column gives the label away. The audio of {np.isfinite(seconds).sum()} of {len(clips)} clips "
        "was searched for copies, also re-encoded, trimmed or at another level."
    )
    if len(pairs):
        twins = a.join(b.add_prefix("other ")).assign(similarity=pairs.similarity.round(2))
        twins = twins[["clip", "other clip", *twins.columns.drop(["clip", "other clip"])]]
        caption = "Near-duplicates. Similarity is 1 for equal audio, and 0.5 for unrelated audio."
        page.table(twins, caption, name="duplicates", most=30)
    if skipped:
        page.table(pd.DataFrame({"problem": skipped}), "Skipped clips.", name="skipped", most=30)


def _possible_causes(result: Result) -> list[str]:
    """The corpus table's columns that sort the clips into groups."""
    rows = result.predictions
    answers = [name in ("fold", "predicted") or str(name).startswith("p_") for name in rows]
    own = rows.iloc[:, : answers.index(True)].drop(columns=list(_NOT_CAUSES), errors="ignore")
    # A rating's fellows, such as each rater's own, are measurements and not groups.
    return [
        name
        for name, values in own.items()
        if 1 < values.astype(str).nunique() <= len(rows) / 2
        and (name in ("speaker", "sentence") or not _measured(values, result))
    ]


def _measured(values: pd.Series, result: Result) -> bool:
    numbers = pd.to_numeric(values, errors="coerce").dropna()
    return len(numbers) > 0 and (isinstance(result, Ratings) or bool((numbers % 1).any()))


def _scores(page: Page, results: Comparison, by: str | None) -> None:
    first = next(iter(results.values()))
    metric, shown = first.headline, dict(results)
    if isinstance(first, Evaluation):
        shown["(commonest class)"] = first.majority()
    page.heading("Scores")
    unit = "" if isinstance(first, Ratings) else ", in per cent"
    values = pd.DataFrame.from_dict({name: r.scores() for name, r in shown.items()}, orient="index")
    table = _flat(text.metric_table(shown).drop(columns=["clips", "speakers"]), "system")
    page.table(table, f"Scores{unit}.", name="scores", values=_flat(values.round(4), "system"))
    if len(results) > 1:
        label = f"{text.METRIC_NAMES[metric]}{unit}"
        page.figure(
            figures.intervals({name: {"": r} for name, r in shown.items()}, metric, label),
            "Intervals may overlap although one system is better for nearly every speaker.",
            "A dot with an interval for each system.",
        )
        if first.speakers < FEWEST_TO_COMPARE:
            page.note(text.TOO_FEW_SPEAKERS)
        page.table(
            _flat(text.difference_table(results), "systems"),
            "Paired differences. The interval and p are each pair's own; the verdict follows the p "
            "that Holm's method corrects for the number of pairs.",
            name="differences",
            values=results.differences(),
        )
    if by is not None:
        table, values = (_flat(t) for t in (text.breakdown(results, by), results.by(by).round(4)))
        caption = f"Scores by {by}{unit}. One speaker gives no interval."
        page.table(table, caption, name="breakdown", values=values, most=200)


def _errors(page: Page, results: Mapping[str, Result], leader: str) -> None:
    page.heading("Errors")
    counts = {}
    for name, each in results.items():
        if isinstance(each, Evaluation):
            counts[name] = each.confusion()
            caption = f"The confusions of {name}."
            page.figure(
                figures.confusions({name: each}), caption, "True against predicted classes."
            )
        elif isinstance(each, Ratings):
            caption = f"The predictions of {name}. On the line they are right."
            page.figure(figures.agreement({name: each}), caption, "Predicted against true ratings.")
    if counts:
        table = _flat(pd.concat(counts, names=["system", "true class"]))
        page.table(table, "The confusions as counts, with predictions across.", name="confusions")
    result = results[leader]
    rows = result.predictions
    table = pd.DataFrame({"clip": _clip_names(rows), "speaker": rows.speaker})
    if isinstance(result, Ratings):
        table = table.assign(truth=result.truth, predicted=rows.predicted)
        table = table.loc[(table.truth - table.predicted).abs().sort_values(ascending=False).index]
        caption = f"The largest errors of {leader}."
    else:
        table = table.assign(truth=rows.emotion, predicted=rows.predicted)
        table = table[table.truth != table.predicted]
        caption = f"Errors of {leader}, which gives no probabilities to rank them by."
        if not (probabilities := rows.filter(regex="^p_")).empty:
            table["probability"] = probabilities[rows.emotion != rows.predicted].max(axis=1)
            table = table.sort_values("probability", ascending=False, kind="stable")
            caption = (
                f"The surest errors of {leader}. Listen to them: the label may be what is wrong."
            )
    page.table(table.head(_MOST_ERRORS).round(2), caption, name="errors")


def _flat(table: pd.DataFrame, name: str | None = None) -> pd.DataFrame:
    """The table with its index as columns, whatever the other columns are called."""
    return table.reset_index(names=name, allow_duplicates=True)


def _with_training(result: Result, training: pd.DataFrame | None) -> pd.DataFrame:
    """The test clips, then the training clips that are not among them."""
    rows = result.predictions
    if training is None:
        return rows.reset_index(drop=True)
    return pd.concat([rows, training[~training.id.isin(rows.id)]], ignore_index=True)


def _clip_names(rows: pd.DataFrame) -> pd.Series:
    """A clip's file with its span, or its id if it has no audio."""
    given = rows.reindex(columns=["id", "file", "start", "end"])
    names = [
        f"{row.id}"
        if pd.isna(row.file) or not row.file
        else row.file + ("" if pd.isna(row.start) else f" at {row.start:.1f} s")
        for row in given.itertuples()
    ]
    return pd.Series(names, rows.index)


def _publishable(result: Result) -> Result:
    """The result with nothing that says where its files are."""
    condition = {
        key: list(map(_file_name, value)) if isinstance(value, list | tuple) else _file_name(value)
        for key, value in result.condition.items()
    }
    skipped = [readable(_FOLDERS.sub("", message)) for message in result.skipped]
    rows = _without_folders(result.predictions).reset_index(drop=True)
    return replace(result, predictions=rows, skipped=skipped, condition=condition)


def _file_name(value: object) -> object:
    return (
        PurePath(value).name
        if isinstance(value, str | PurePath) and _is_path(str(value))
        else value
    )


def _is_path(value: object) -> bool:
    """Whether it is an absolute path. A phoneme such as ``/a/`` is not."""
    return (
        isinstance(value, str) and PurePath(value).is_absolute() and len(PurePath(value).parts) > 2
    )


def _without_folders(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each absolute path cut to the last parts that tell it from the others."""
    table = table.copy()
    for name in table.select_dtypes(exclude="number"):
        paths = {value: PurePath(value).parts for value in table[name] if _is_path(value)}
        if paths:
            distinct = (n for n in (1, 2, 3) if len({p[-n:] for p in paths.values()}) == len(paths))
            kept = next(distinct, 3)
            short = {value: readable("/".join(parts[1:][-kept:])) for value, parts in paths.items()}
            table[name] = [short.get(value, value) for value in table[name]]
    return table
