"""Evaluations that are wrong on purpose, to measure what each mistake adds."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from emohelp.evaluation.folds import make_folds
from emohelp.evaluation.scores import Evaluation
from emohelp.learning.ranking import gain_ratio
from emohelp.learning.svm import LinearSvm
from emohelp.parallel import run_all
from emohelp.systems.base import System
from emohelp.systems.prosody import ProsodyFeatures


def with_duplicates(table: pd.DataFrame, share: float, seed: int) -> pd.DataFrame:
    """The table with a share of its recordings listed twice, under new ids."""
    copies = table.sample(frac=share, random_state=seed)
    return pd.concat([table, copies.assign(id=copies.id + " again")], ignore_index=True)


def shuffled(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The table with its labels dealt out at random."""
    return table.assign(emotion=np.random.default_rng(seed).permutation(table.emotion))


def split_by_syllable(table: pd.DataFrame, system: System, folds: int, seed: int) -> Evaluation:
    """``gist`` with syllables dealt into folds at random, so each has its neighbours in training."""
    matrices = [np.asarray(windows) for windows in system.features.transform(table)]
    owners = np.repeat(np.arange(len(table)), list(map(len, matrices)))
    windows, labels = np.concatenate(matrices)[:, None], table.emotion.to_numpy(str)[owners]
    numbers = np.random.default_rng(seed).permutation(len(owners)) % folds

    def one_fold(fold: int) -> pd.DataFrame:
        tested = numbers == fold
        fitted = clone(system.classifier).fit(windows[~tested], labels[~tested])
        return pd.DataFrame(fitted.predict_proba(windows[tested]), owners[tested], fitted.classes_)

    posteriors = pd.concat(run_all(one_fold, range(folds), "Folds"))
    return Evaluation.of(table, predicted=posteriors.groupby(level=0).mean().idxmax(axis=1))


def select_features(table: pd.DataFrame, kept: int, folds: int, *, peeking: bool) -> Evaluation:
    """An SVM on the best acoustic features, ranked on the training folds or on all of them."""
    features, labels = ProsodyFeatures().transform(table), table.emotion.to_numpy(str)
    predicted = labels.copy()
    for train, test in make_folds(table, table, folds):
        seen = np.arange(len(table)) if peeking else train
        best = features[
            :, np.argsort(-gain_ratio(features[seen], labels[seen]), kind="stable")[:kept]
        ]
        predicted[test] = LinearSvm().fit(best[train], labels[train]).predict(best[test])
    return Evaluation.of(table, predicted=predicted)
