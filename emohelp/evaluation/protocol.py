"""Train and test systems on the same folds, never on a speaker that they have heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from emohelp.evaluation.folds import Fold, check_folds, given_folds, make_folds
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.screening import refuse_duplicates, screen
from emohelp.parallel import run_all
from emohelp.systems.base import System, speaker_arguments

# Each fold copies its rows. Past so many bytes of features, folds take turns, each on all cores.
LARGEST_SHARED = 400e6


@dataclass(frozen=True)
class Protocol:
    """The options of :func:`emohelp.evaluate` that decide what is trained on and what is tested."""

    target: str
    folds: int | None
    fold_column: str | None
    grouped: bool
    apart: str | None
    adapt: str
    augment: Sequence[str]
    through: str
    skip_bad: bool

    def run(
        self, systems: Mapping[str, System], train: pd.DataFrame, test: pd.DataFrame
    ) -> dict[str, Result]:
        """Each system's answers. ``test`` may be ``train`` itself."""
        self._split(train, test)  # hopeless data is refused before the long part
        extractors = [system.features for system in systems.values()]
        known = screen(train, extractors, ["", *self.augment], skip_bad=self.skip_bad)
        unseen = known
        if test is not train or self.through:
            unseen = screen(test, extractors, [self.through], skip_bad=self.skip_bad)
        train, test = known.table, known.table if test is train else unseen.table
        folds = self._split(train, test)
        if self.grouped:
            refuse_duplicates(extractors[0], train, test, folds)

        copies = np.arange(1 + len(self.augment))[:, None] * len(train)
        folds = [((rows + copies).ravel(), tested) for rows, tested in folds]
        labels, speakers = (
            np.tile(train[column].tolist(), len(copies))
            for column in (self.target, "speaker" if self.grouped else "id")
        )
        skipped = tuple(dict.fromkeys(known.skipped + unseen.skipped))
        results = {}
        for number, (name, system) in enumerate(systems.items()):
            inputs = self._adapted(system, known.features[number], train)
            new = inputs
            if unseen is not known:
                new = self._adapted(system, unseen.features[number], test)
            work = partial(_run_fold, system.classifier, inputs, labels, speakers, new)
            jobs = list(enumerate(folds, 1))
            batches = [[job] for job in jobs] if inputs.nbytes > LARGEST_SHARED else [jobs]
            answers = pd.concat(a for b in batches for a in run_all(work, b, "Folds")).sort_index()
            results[name] = result_of(test, answers, self.target, skipped)
        return results

    def _split(self, train: pd.DataFrame, test: pd.DataFrame) -> list[Fold]:
        if self.fold_column:
            folds = given_folds(train, self.fold_column)
        else:
            folds = make_folds(train, test, self.folds, grouped=self.grouped, apart=self.apart)
        check_folds(train, test, folds, self.target)
        return folds

    def _adapted(self, system: System, features: np.ndarray, table: pd.DataFrame) -> np.ndarray:
        if self.adapt == "none":
            return features
        return system.features.adapted(
            features, np.resize(table[self.adapt].tolist(), len(features))
        )


def result_of(
    table: pd.DataFrame, answers: pd.DataFrame, target: str, skipped: tuple[str, ...]
) -> Result:
    """The result for a table, given a row of answers for each of its rows."""
    columns = {name: answers[name].to_numpy() for name in answers}
    if target == "emotion":
        return Evaluation.of(table, skipped=skipped, **columns)
    return Ratings.of(table, target=target, skipped=skipped, **columns)


def _run_fold(
    classifier: BaseEstimator,
    known: np.ndarray,
    labels: np.ndarray,
    speakers: np.ndarray,
    unseen: np.ndarray,
    numbered: tuple[int, Fold],
) -> pd.DataFrame:
    number, (train, test) = numbered
    fitted = clone(classifier)
    fitted.fit(known[train], labels[train], **speaker_arguments(fitted, speakers[train]))
    answers = {"fold": number}
    if hasattr(fitted, "predict_proba"):
        probabilities = fitted.predict_proba(unseen[test])
        answers["predicted"] = fitted.classes_[probabilities.argmax(axis=1)]
        answers |= {f"p_{c}": p for c, p in zip(fitted.classes_, probabilities.T, strict=True)}
    else:
        answers["predicted"] = fitted.predict(unseen[test])
    if hasattr(fitted, "variants"):
        for name, scores in fitted.variants(unseen[test]).items():
            answers[name] = fitted.classes_[scores.argmax(axis=1)]
    return pd.DataFrame(answers, test)
