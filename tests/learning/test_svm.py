import tracemalloc

import numpy as np
import pytest
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from emohelp.errors import InputError
from emohelp.learning.ranking import gain_ratio
from emohelp.learning.svm import LinearSvm


def problem(rows, columns, classes=2, gap=2):
    """Unequal classes that differ in the first columns, on scales of their own."""
    random = np.random.default_rng(0)
    targets = np.minimum(np.arange(rows) % (classes + 1), classes - 1)
    inputs = random.standard_normal((rows, columns), np.float32)
    inputs[:, :classes] += gap * np.eye(classes)[targets]
    inputs *= random.uniform(0.1, 100, columns)
    return inputs + 50, targets, np.arange(rows) // 6 % 10


@pytest.mark.parametrize("sizes", [(), (1, 50)])
def test_it_is_a_scikit_learn_classifier(sizes):
    checks = check_estimator(LinearSvm(sizes=sizes), on_skip=None)
    assert sum(check["status"] == "passed" for check in checks) > 40


@pytest.mark.parametrize(
    ("rows", "columns", "cost"), [(90, 20, 2), (120, 600, 600), (600, 5, 1), (3000, 60, 1)]
)
def test_it_scores_as_libsvm_does(rows, columns, cost):
    inputs, targets, _ = problem(rows + 300, columns)
    known, labels, unseen = inputs[:rows], targets[:rows], inputs[rows:]
    mean, spread = known.mean(axis=0), known.std(axis=0)
    peer = SVC(kernel="linear", C=cost / columns, class_weight="balanced")
    theirs = peer.fit((known - mean) / spread, labels).decision_function((unseen - mean) / spread)
    ours = LinearSvm(cost=cost).fit(known, labels).scores(unseen)[:, 1]
    assert np.std(ours - theirs) < 0.06 * theirs.std()
    assert abs(np.mean(ours - theirs)) < 0.06 * theirs.std()


def test_it_keeps_few_features_when_few_matter():
    inputs, targets, speakers = problem(90, 1000)
    fitted = LinearSvm(sizes=(2, 1000)).fit(inputs, targets, speakers)
    assert np.flatnonzero(fitted.weights_[fitted.chosen_, :-1, 1]).tolist() == [0, 1]


def test_it_keeps_all_features_unless_fewer_are_clearly_better():
    inputs, targets, speakers = problem(300, 6, gap=1)
    assert LinearSvm(sizes=(2, 3, 4, 5, 6)).fit(inputs, targets, speakers).chosen_ == 4


def test_a_class_of_one_speaker_is_learned_though_an_inner_fold_lacks_it():
    inputs, targets, speakers = problem(200, 8, classes=3, gap=6)
    fitted = LinearSvm(sizes=(3, 8)).fit(inputs, targets, np.where(targets == 0, 99, speakers))
    assert fitted.score(inputs, targets) > 0.95


def test_fitting_does_not_copy_the_features():
    inputs, targets, speakers = problem(12_000, 800)
    svm = LinearSvm(sizes=(20, 800)).fit(inputs[:60], targets[:60])  # compiles
    tracemalloc.start()
    svm.fit(inputs, targets, speakers)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * inputs.nbytes


def test_ranking_some_rows_is_ranking_a_copy_of_them():
    inputs, targets, speakers = problem(200, 150, classes=3)
    rows = np.flatnonzero(speakers > 3)
    expected = [gain_ratio(column[rows, None], targets[rows])[0] for column in inputs.T]
    np.testing.assert_allclose(gain_ratio(inputs, targets, rows=rows), expected)


@pytest.mark.parametrize("settings", [{"cost": 0}, {"cost": np.nan}, {"sizes": (0, 5)}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InputError, match="above 0"):
        LinearSvm(**settings).fit(*problem(30, 5))
