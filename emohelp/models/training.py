"""Train a system on all of some data, and score it on other data."""

from collections.abc import Sequence
from typing import Any

from sklearn.base import clone

from emohelp.evaluation.folds import check_classes, make_folds
from emohelp.evaluation.protocol import refuse_duplicates
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.tables import Classes, gather, through
from emohelp.systems import make_system
from emohelp.systems.base import System


def train(
    data: Any,
    *,
    system: str | System = "light",
    classes: Classes = None,
    augment: Sequence[str] = (),
) -> System:
    """A trained system, with probabilities calibrated on held-out speakers.

    ``data`` is a corpus name, a manifest's path, a table or a list of those. Each recipe in
    ``augment``, such as ``"telephone"``, adds a distorted copy of every recording.
    """
    model = make_system(system) if isinstance(system, str) else clone(system)
    if "calibrate" in model.classifier.get_params():
        model.classifier.set_params(calibrate=True)
    table = gather(data, classes)
    folds = make_folds(table, table, max(2, table.speaker.nunique()))
    check_classes(table, table, folds)
    model.features.transform(table)  # names every bad recording at once
    refuse_duplicates(model, table, table, folds)
    table = through(table, "", *augment) if augment else table
    return model.fit(table, table.emotion)


def assess(model: System, data: Any) -> Evaluation:
    """Score a trained model on data of its classes. Whether it has met those speakers is unknown."""
    table = gather(data, list(model.classes_))
    probabilities = model.predict_proba(table)
    columns = {f"p_{name}": probabilities[:, i] for i, name in enumerate(model.classes_)}
    return Evaluation.of(table, predicted=model.classes_[probabilities.argmax(axis=1)], **columns)
