import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from emohelp.errors import InputError
from emohelp.lexical.salience import EmotionalSalience

# P(anger) = 2/5. With smoothing 1, P(anger | w) = (n(w, anger) + 2/5) / (n(w) + 1):
#   no       in 2 angry turns and 1 other: 2.4 / 4 = 0.6
#   please   in 2 other turns:             0.4 / 3 = 2/15
#   stupid   in 1 angry turn:              1.4 / 2 = 0.7
TEXTS = ["No, no, stupid!", "no", "no please", "yes please", "yes"]
LABELS = ["anger", "anger", "other", "other", "other"]
NO = np.log2([0.6 / 0.4, 0.4 / 0.6])
PLEASE = np.log2([2 / 15 / 0.4, 13 / 15 / 0.6])
STUPID = np.log2([0.7 / 0.4, 0.3 / 0.6])


@pytest.fixture
def model():
    return EmotionalSalience(smoothing=1).fit(TEXTS, LABELS)


def test_worked_example(model):
    assert model.vocabulary_.tolist() == ["no", "please", "stupid", "yes"]
    assert model.counts_.tolist() == [[2, 1], [0, 2], [1, 0], [0, 2]]
    np.testing.assert_allclose(model.prior_, [0.4, 0.6])
    np.testing.assert_allclose(model.class_salience_, [NO, PLEASE, STUPID, PLEASE])
    # Eq. 1 for "no": 0.6 x 0.585 + 0.4 x -0.585, and for "stupid": 0.7 x 0.807 + 0.3 x -1.
    np.testing.assert_allclose(model.salience_[[0, 2]], [0.117, 0.265], atol=1e-3)


def test_little_smoothing_gives_the_papers_unsmoothed_equation():
    salience = EmotionalSalience(smoothing=1e-9).fit(TEXTS, LABELS).salience_
    np.testing.assert_allclose(salience[1:3], -np.log2([0.6, 0.4]), atol=1e-6)


def test_sums_and_decisions(model):
    turns = ["stupid machine, no no", "no please", "operator", ""]
    np.testing.assert_allclose(model.transform(turns), [STUPID + NO, NO + PLEASE, [0, 0], [0, 0]])
    assert model.knows(turns).tolist() == [True, True, False, False]
    assert model.predict(turns).tolist() == ["anger", "other", "other", "other"]


@pytest.mark.parametrize("labels", [[0, 0, 1], [1, 1, 0], [0, 2, 2]])
def test_without_any_words_the_majority_wins(labels):
    model = EmotionalSalience()
    assert not model.fit_transform(["", "?", ""], labels).any()
    assert model.predict(["hello"]).tolist() == [labels[1]]


def test_bigrams_see_word_order():
    texts, labels = ["not good just bad", "not bad just good"], ["anger", "other"]
    assert not EmotionalSalience().fit(texts, labels).transform(texts).any()
    assert EmotionalSalience(order=2).fit(texts, labels).predict(texts).tolist() == labels


@pytest.mark.parametrize(
    ("options", "words"),
    [({"min_count": 2}, ["no", "please", "yes"]), ({"vocabulary_size": 2}, ["no", "please"])],
)
def test_rare_words_can_be_dropped(options, words):
    assert EmotionalSalience(**options).fit(TEXTS, LABELS).vocabulary_.tolist() == words


@pytest.mark.parametrize("options", [{}, {"order": 2, "smoothing": 0.5}, {"min_count": 3}])
def test_fit_transform_equals_refitting_without_each_turn(options):
    rng = np.random.default_rng(0)
    texts = [" ".join(map(str, rng.zipf(1.5, rng.integers(6)))) for _ in range(40)]
    labels = rng.integers(3, size=40).tolist()
    texts[::2] = [f"{text} cue{label}" for text, label in zip(texts[::2], labels[::2], strict=True)]
    model = EmotionalSalience(**options)
    expected = [
        clone(model).fit(texts[:i] + texts[i + 1 :], labels[:i] + labels[i + 1 :]).transform([text])
        for i, text in enumerate(texts)
    ]
    np.testing.assert_allclose(model.fit_transform(texts, labels), np.vstack(expected), atol=1e-12)


def test_a_class_of_one_turn_gives_finite_sums():
    assert np.isfinite(EmotionalSalience().fit_transform(["a", "a", "a b"], [0, 0, 1])).all()


def test_an_svm_is_not_fooled_by_words_seen_once():
    texts = [f"{'bad' if k % 2 else 'fine'} word{k}" for k in range(40)]
    pipeline = make_pipeline(EmotionalSalience(), LinearSVC()).fit(texts, np.arange(40) % 2)
    assert pipeline.predict(["bad", "fine"]).tolist() == [1, 0]
    lone = [f"word{k}" for k in range(40)]
    assert not EmotionalSalience().fit_transform(lone, np.arange(40) % 2).any()


def test_learned_attributes_restore_a_model_without_pickle(tmp_path):
    model = EmotionalSalience().fit(np.array(TEXTS, object), np.array(LABELS, object))
    np.savez(tmp_path / "model.npz", **{k: v for k, v in vars(model).items() if k.endswith("_")})
    restored = EmotionalSalience()
    with np.load(tmp_path / "model.npz", allow_pickle=False) as saved:
        vars(restored).update(saved)
    np.testing.assert_array_equal(restored.transform(TEXTS), model.transform(TEXTS))
    np.testing.assert_array_equal(restored.predict(TEXTS), model.predict(TEXTS))


@pytest.mark.parametrize(
    "options", [{"order": 0}, {"min_count": 1.5}, {"smoothing": 0}, {"vocabulary_size": 0}]
)
def test_invalid_parameters_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        EmotionalSalience(**options).fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a", "b"], [0], "2 texts and 1 labels"),
        ([], [], "at least one"),
        (["a", np.nan], [0, 1], "invalid text nan"),
        ("ab", [0, 1], "list of texts"),
    ],
)
def test_unusable_input_is_refused(texts, labels, message):
    with pytest.raises(InputError, match=message):
        EmotionalSalience().fit(texts, labels)


def test_use_before_fitting_is_refused():
    with pytest.raises(NotFittedError):
        EmotionalSalience().predict(["no"])
