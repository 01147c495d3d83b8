import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

import emohelp
from emohelp.evaluation.tables import anger_task
from emohelp.learning.svm import LinearSvm
from emohelp.systems.fusion import Fusion, earned_trust
from emohelp.systems.salience import SalienceClassifier, monotone_svm


@pytest.mark.parametrize("decider", ["svm", "sum"])
def test_unknown_words_go_to_the_majority(decider):
    texts = np.array(["damn it"] * 8 + ["yes please"] * 12, object)
    fitted = SalienceClassifier(decider=decider).fit(texts, ["anger"] * 8 + ["non-anger"] * 12)
    answers = fitted.predict(np.array(["damn", "please", "zebra", ""], object))
    assert answers.tolist() == ["anger", "non-anger", "non-anger", "non-anger"]


@pytest.mark.parametrize("grouped", [True, False])
@pytest.mark.parametrize("name", ["cremad", "emodb"])
def test_words_score_at_chance_on_fixed_sentences(corpus, name, grouped):
    turns = anger_task(corpus(name)).assign(file="")
    result = emohelp.evaluate(turns, system="salience", folds=10, grouped=grouped)
    assert result.score("uar") == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("classifier", [None, LinearSVC()])
@pytest.mark.parametrize("emotions", [["anger", "neutral"], ["anger", "neutral", "sadness"]])
def test_no_second_stage_reads_balanced_sentences_backwards(classifier, emotions):
    levels = [[f"s{n}" for n in range(4)], emotions, [f"sentence{n}" for n in range(40)]]
    turns = pd.MultiIndex.from_product(levels, names=["speaker", "emotion", "text"])
    system = emohelp.make_system("salience", classifier=classifier)
    result = emohelp.evaluate(turns.to_frame(index=False), system=system, folds=10, grouped=False)
    assert result.score("uar") < 1 / len(emotions) + 0.02


def test_the_monotone_svm_is_the_free_one_when_the_sums_are_honest():
    random = np.random.default_rng(0)
    targets = (random.random(500) < 0.4).astype(int)
    sums = np.eye(2)[targets] + random.normal(size=(500, 2))
    free = LinearSVC(class_weight="balanced", tol=1e-8).fit(sums, targets)
    expected = [*free.coef_[0], *free.intercept_]
    np.testing.assert_allclose(monotone_svm(sums, targets)[:, 1], expected, atol=1e-4)
    np.testing.assert_allclose(monotone_svm(-sums, targets), 0, atol=1e-5)


@pytest.mark.parametrize(
    ("gap", "reliability", "gain"), [(1, 0.76, 0.03), (1, 0.5, -0.005), (0, 0.8, -0.02)]
)
def test_fusion_gains_from_two_sources_and_ignores_a_useless_one(gap, reliability, gain):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=3000)
    rows = np.zeros(3000, [("voice", np.float32, 2), ("words", object)])
    rows["voice"] = random.normal(size=(3000, 2)) + gap * labels[:, None]
    rows["words"] = np.where((random.random(3000) < reliability) == labels, "grr", "ah")
    fusion = Fusion(voice=LinearSvm(), words=SalienceClassifier())
    fusion.fit(rows[:500], labels[:500], np.arange(500) % 8)
    alone = [
        np.mean(s.argmax(axis=1) == labels[500:]) for s in fusion.variants(rows[500:]).values()
    ]
    assert fusion.score(rows[500:], labels[500:]) >= max(alone) + gain


def streams(random, targets, *skills):
    signal = np.eye(2)[targets]
    noise = (random.normal(size=signal.shape) for _ in skills)
    return np.stack([np.c_[skill] * signal + next(noise) for skill in skills], axis=-1)


def test_one_talkative_speaker_cannot_vouch_for_the_words():
    speakers = np.r_[np.zeros(600, int), 1 + np.arange(200) // 20]
    targets = np.arange(800) % 2
    held_out = streams(np.random.default_rng(0), targets, 1, 4.0 * (speakers == 0))
    assert earned_trust(held_out, targets, speakers).tolist() == [1, 0]


def test_noise_seldom_earns_trust_and_skill_nearly_always_does():
    random, targets, speakers = np.random.default_rng(0), np.arange(120) % 2, np.arange(120) // 20

    def trusted(skill):
        trials = (streams(random, targets, 1, skill) for _ in range(60))
        return np.mean([earned_trust(trial, targets, speakers)[1] > 0 for trial in trials])

    assert trusted(0) <= 0.05
    assert trusted(2) >= 0.95
