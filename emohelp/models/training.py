"""Train a system on all of some data."""

import numpy as np

from emohelp import corpora
from emohelp.errors import InputError
from emohelp.evaluation.folds import check_folds, make_folds
from emohelp.evaluation.screening import refuse_duplicates, screen
from emohelp.evaluation.tables import Classes, Recipes, filled_column, recipes_of
from emohelp.systems.base import System, speaker_arguments
from emohelp.systems.choice import Choice, one

COPIES = ("varied", "varied=2")


def train(
    data: corpora.Data,
    *,
    system: Choice = "light",
    classes: Classes = None,
    target: str = "emotion",
    augment: Recipes | None = None,
    skip_bad: bool = False,
) -> System:
    """Train a system, with probabilities calibrated on held-out speakers.

    Parameters
    ----------
    data : str, Path, DataFrame or a list of those
        With a ``split`` column, only its ``train`` rows are used.
    system : str or System
        What to train.
    classes : str or list of str, optional
        Keep these classes. ``"anger,non-anger"`` pools all but anger.
    target : str
        ``emotion``, or a numeric column to regress on.
    augment : str or list of str, optional
        Each recipe adds a distorted copy of every recording. By default a system of the voice gets
        two ``varied`` copies, so that it stands noise. ``"none"`` adds none.
    skip_bad : bool
        Go on without unusable recordings, and list them in the model's ``skipped_``.

    Returns
    -------
    System

    Examples
    --------
    >>> train("emodb", classes="anger,sadness", augment="none").classes_.tolist()
    ['anger', 'sadness']
    """
    model, table = one(system, target), corpora.load(data, classes, target=target)
    target = filled_column(table, target)
    if "split" in table and table.split.nunique() > 1:
        table = table[table.split.isin(["train", ""])].reset_index(drop=True)
        if table.empty:
            raise InputError("no row's split is train; drop that column to train on all rows")
    if "calibrate" in model.classifier.get_params():
        model.classifier.set_params(calibrate=True)
    by_default = () if model.features.reads_text else COPIES
    recipes = ["", *recipes_of(by_default if augment is None else augment)]

    check_folds(table, table, make_folds(table, table, max(2, table.speaker.nunique())), target)
    usable = screen(table, [model.features], recipes, skip_bad=skip_bad)
    table = usable.table
    folds = make_folds(table, table, max(2, table.speaker.nunique()))
    check_folds(table, table, folds, target)
    refuse_duplicates(model.features, table, table, folds)
    labels, speakers = (np.tile(table[name].tolist(), len(recipes)) for name in (target, "speaker"))
    model.classifier.fit(
        usable.features[0], labels, **speaker_arguments(model.classifier, speakers)
    )
    model.target_, model.skipped_ = target, usable.skipped
    model.corpora_ = tuple(name for name in table.corpus.unique() if name in corpora.CORPORA)
    return model
