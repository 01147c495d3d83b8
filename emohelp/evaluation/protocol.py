"""Evaluate a system on speakers that it has not heard."""

from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from emohelp.cache import code_version, digest, remember
from emohelp.errors import InputError, require_choice
from emohelp.evaluation.folds import Fold, check_classes, check_duplicates, make_folds
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.tables import Classes, gather
from emohelp.features.clips import as_clips
from emohelp.features.extractor import fingerprint
from emohelp.learning.classifier import moments
from emohelp.parallel import run_all
from emohelp.systems import make_system
from emohelp.systems.base import System

ADAPTATIONS = ("none", "corpus", "speaker")
_CODE = (
    "evaluation/protocol.py",
    "evaluation/folds.py",
    "learning",
    "lexical",
    "prosody",
    "systems",
)


def evaluate(
    data: Any,
    *,
    test: Any = None,
    system: str | System = "light",
    classes: Classes = None,
    folds: int | None = None,
    adapt: str = "none",
    grouped: bool = True,
) -> Evaluation:
    """Train on ``data`` and test on ``test``, or on ``data`` itself, never on a speaker trained on.

    Both are a corpus name, a manifest's path, a table or a list of those. ``folds`` and
    ``grouped`` are as in :func:`~emohelp.evaluation.folds.make_folds`. With ``adapt``, each
    ``"corpus"`` or ``"speaker"`` is standardised on its own unlabelled audio, the test's included:
    report that as a condition of its own.
    """
    system = make_system(system) if isinstance(system, str) else system
    require_choice("adaptation", adapt, ADAPTATIONS)
    train = gather(data, classes)
    test = train if test is None else gather(test, classes)
    splits = make_folds(train, test, folds, grouped=grouped)
    check_classes(train, test, splits)

    def compute() -> dict[str, Any]:
        known = _features(system, train, adapt)
        unseen = known if test is train else _features(system, test, adapt)
        if grouped:
            refuse_duplicates(system, train, test, splits)
        labels = train.emotion.to_numpy(str), train["speaker" if grouped else "id"].to_numpy(str)
        work = partial(_run_fold, system.classifier, known, *labels, unseen)
        answers = pd.concat(run_all(work, splits, "Folds")).sort_index()
        return {"columns": list(answers)} | {
            f"column{number}": answers[name].tolist() for number, name in enumerate(answers)
        }

    settings = sorted(system.classifier.get_params().items()), system.features.version()
    code = type(system.classifier), code_version(*_CODE), version("scikit-learn")
    key = digest(_identity(train), _identity(test), folds, adapt, grouped, settings, code)
    # The key cannot see changes to code outside this package.
    ours = type(system.classifier).__module__.startswith("emohelp.")
    stored = remember("evaluations", key, compute) if ours else compute()
    answers = {str(name): stored[f"column{i}"] for i, name in enumerate(stored["columns"])}
    return Evaluation.of(test, **answers)


def refuse_duplicates(
    system: System, train: pd.DataFrame, test: pd.DataFrame, folds: list[Fold]
) -> None:
    """Raise if a fold has the same audio on both sides. After extraction this decodes nothing."""
    if not (train.file.all() and test.file.all()):
        return

    def marked(table: pd.DataFrame) -> pd.DataFrame:
        trimmed = getattr(system.features, "trimmed", True)
        prints = [fingerprint(clip, trimmed) for clip in as_clips(table)]
        return table[["file", "speaker"]].assign(fingerprint=prints)

    known = marked(train)
    check_duplicates(known, known if test is train else marked(test), folds)


def _identity(table: pd.DataFrame) -> str:
    audio = [clip.key() for clip in as_clips(table)] if table.file.all() else None
    columns = ["id", "corpus", "speaker", "emotion", "text", "language"]
    return digest(audio, table[columns].to_numpy().tolist())


def _features(system: System, table: pd.DataFrame, adapt: str) -> np.ndarray:
    features = system.features.transform(table)
    if adapt == "none":
        return features
    if features.ndim != 2:
        raise InputError(f"{system.name} has no single vector an utterance, so it cannot adapt")
    for rows in table.groupby(adapt).indices.values():
        mean, spread = moments(features[rows])
        features[rows] = (features[rows] - mean) / spread
    return features


def _run_fold(
    classifier: Any,
    known: np.ndarray,
    labels: np.ndarray,
    speakers: np.ndarray,
    unseen: np.ndarray,
    fold: Fold,
) -> pd.DataFrame:
    train, test = fold
    fitted = clone(classifier).fit(known[train], labels[train], speakers[train])
    probabilities = fitted.predict_proba(unseen[test])
    answers = pd.DataFrame(probabilities, test, [f"p_{name}" for name in fitted.classes_])
    deciders = {"predicted": probabilities} | fitted.variants(unseen[test])
    return answers.assign(
        **{name: fitted.classes_[s.argmax(axis=1)] for name, s in deciders.items()}
    )
