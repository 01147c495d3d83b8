"""``evaluate``: check what was asked for, run it, and write what was wanted."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from emohelp import corpora
from emohelp.environment import is_demo
from emohelp.errors import InputError, require_choice
from emohelp.evaluation.comparison import Comparison
from emohelp.evaluation.folds import refuse_shared
from emohelp.evaluation.partition import partition
from emohelp.evaluation.protocol import Protocol
from emohelp.evaluation.result import Result
from emohelp.evaluation.tables import Classes, Recipes, filled_column, name_of, recipes_of
from emohelp.models.assessment import assess
from emohelp.models.judges import Model, judge_for
from emohelp.report import export
from emohelp.systems.choice import Choices, several

ADAPTATIONS = ("none", "corpus", "speaker")


def evaluate(
    data: corpora.Data,
    *,
    system: Choices | None = None,
    model: "Model | None" = None,
    test: corpora.Data | None = None,
    target: str | None = None,
    classes: Classes = None,
    folds: int | None = None,
    apart: str | None = None,
    split: str | None = None,
    augment: Recipes = (),
    through: str = "",
    adapt: str = "none",
    grouped: bool = True,
    skip_bad: bool = False,
    by: str | None = None,
    predictions: str | Path | None = None,
    report: str | Path | None = None,
) -> Result | Comparison:
    """Score systems on speakers that they have not heard, or score a trained model as it is.

    Parameters
    ----------
    data : str, Path, DataFrame or a list of those
        A corpus name, a manifest or a table.
    system : str, System or a list or mapping of those, default "light"
        What to train in each fold. Several, also as ``"gist,light"``, meet the same folds.
    model : str, Path or System, optional
        A shipped, saved or trained model to score in place of ``system``. Nothing is trained.
    test : as ``data``, optional
        Test on this. A speaker name that is in both is held out.
    target : str, optional
        A numeric column to regress on, in place of ``emotion``.
    classes : str or list of str, optional
        Keep these classes. ``"anger,non-anger"`` pools all but anger.
    folds : int, optional
        By default each speaker is a fold, or there are ten past 30 speakers.
    apart : str, optional
        A column whose values are kept apart between training and test, as speakers are.
    split : str, optional
        A column of ``train``, ``dev`` and ``test``, or of fold numbers. A column named ``split`` is
        followed unasked.
    augment : str or list of str
        Each recipe adds a distorted copy of the training rows.
    through : str
        A recipe that the test rows alone go through.
    adapt : {"none", "corpus", "speaker"}
        Standardise each on its own unlabelled audio, the test's too: a condition of its own.
    grouped : bool
        If false, folds ignore speakers. That leaks, and is there to show by how much.
    skip_bad : bool
        Go on without unusable recordings, and list them in ``skipped``. Named corpora always do.
    by : str, optional
        A column by which the report breaks the scores down, as ``result.by(column)`` does.
    predictions : str or Path, optional
        A CSV file for each clip's file, fold, truth, probabilities and own columns.
    report : str or Path, optional
        A folder for a page about the data and the results.

    Returns
    -------
    Evaluation, Ratings or Comparison
        ``Ratings`` with a ``target``, and a ``Comparison`` for several systems.

    Examples
    --------
    >>> result = evaluate("emodb", classes="anger,sadness", folds=2)
    >>> result.classes, result.score("uar") > 0.5
    (['anger', 'sadness'], True)
    """
    require_choice("adaptation", adapt, ADAPTATIONS)
    augment, through = recipes_of(augment), " ".join(recipes_of(through))
    training_only = {"system": system, "test": test, "folds": folds, "apart": apart}
    if model is not None and (wrong := [n for n, v in training_only.items() if v is not None]):
        raise InputError(f"a model is scored as it is, so {wrong[0]} does not apply")
    if model is not None and augment:
        raise InputError("a model is scored as it is, so augment does not apply")
    judge = None if model is None else judge_for(model, keeping=True)
    target = target or (judge.target if judge else "emotion")
    systems = {} if judge else several("light" if system is None else system, target)

    train = tested = corpora.load(data, classes, target=target)
    target, fold_column = filled_column(train, target), None
    if test is not None:
        if split:
            raise InputError("test and split both say what to test on; give one of them")
        train, tested = corpora.align(train, corpora.load(test, classes, target=target))
    elif split or ("split" in train and train.split.nunique() > 1):
        split = filled_column(train, split or "split")
        if folds:
            raise InputError(f"{name_of(train)}: its column {split} gives the folds; drop --folds")
        train, tested, fold_column = partition(train, split)
    if apart:
        apart = filled_column(train, apart)
        filled_column(tested, apart)
        if fold_column:
            refuse_shared(train, fold_column, apart)
    by = by and corpora.column(tested, by)
    if predictions:
        export.check_replaceable(predictions, "predictions")
    if report:
        from emohelp.report import evaluation as page  # matplotlib is slow to import

        page.check_report(report)

    if judge:
        results = {judge.name: assess(judge, tested, target, through, adapt, skip_bad=skip_bad)}
    else:
        protocol = Protocol(
            target, folds, fold_column, grouped, apart, adapt, augment, through, skip_bad
        )
        results = protocol.run(systems, train, tested)
    given = {"apart": apart, "split": split, "augment": augment, "through": through, "folds": folds}
    condition: dict[str, object] = {"data": name_of(train), "adapt": adapt} | {
        n: v for n, v in given.items() if v
    }
    condition |= {"test": name_of(tested)} if test is not None else {}
    condition |= {} if grouped else {"grouped": False}
    condition |= {} if target == "emotion" else {"target": target}
    condition |= {"synthetic": True} if _is_synthetic(train) or _is_synthetic(tested) else {}
    kind = "model" if judge else "system"
    results = {
        name: replace(each, condition={kind: name} | condition | dict(each.condition))
        for name, each in results.items()
    }
    result = Comparison(results) if len(results) > 1 else next(iter(results.values()))
    if predictions:
        export.write_predictions(result.predictions, predictions)
    if report:
        page.write_report(result, report, by=by, training=None if tested is train else train)
    return result


def _is_synthetic(table: pd.DataFrame) -> bool:
    return is_demo() and bool(table.corpus.isin(list(corpora.CORPORA)).any())
