"""A system is a scikit-learn pipeline, whose parts anyone may replace."""

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import emohelp
from emohelp import InputError, evaluate, make_system, train
from emohelp.learning.ridge import Ridge
from emohelp.systems.prosody import ProsodyFeatures

GIVEN = []


class Listening(Ridge):
    def learn(self, inputs, targets, groups):
        GIVEN.append(np.bincount(groups).tolist())
        return super().learn(inputs, targets, groups)


def brightness(samples, rate):
    return {"slope": np.diff(samples).std(), "crossings": np.diff(samples > 0).mean() * rate}


@pytest.mark.parametrize("name", ["prosody", "gist", "salience", "fusion"])
def test_any_classifier_takes_the_place_of_ours(synthetic, name):
    system = make_system(name, classifier=RandomForestClassifier(30, random_state=0))
    result = evaluate(synthetic, system=system)
    assert isinstance(system, Pipeline) and "p_anger" in result.predictions
    assert result.score() > (0.3 if name == "salience" else 0.4)


def test_speakers_are_no_weights(synthetic):
    plain = make_pipeline(StandardScaler(), LogisticRegression())
    system = make_system("prosody", classifier=sklearn.clone(plain)).fit(
        synthetic, synthetic.emotion
    )
    plain.fit(ProsodyFeatures().transform(synthetic), synthetic.emotion)
    np.testing.assert_allclose(system.classifier[-1].coef_, plain[-1].coef_)


def test_a_function_of_samples_and_a_classifier_without_probabilities(synthetic, tmp_path):
    system = make_system(brightness, classifier=make_pipeline(StandardScaler(), SVC()))
    assert evaluate(synthetic, system=system).score() > 0.6
    model = train(synthetic, system=system, augment="none")
    answers = emohelp.predict(synthetic.file, model=model)
    assert list(answers) == ["file", "emotion"] and list(answers.emotion) == list(
        model.predict(synthetic)
    )
    with pytest.raises(InputError, match="joblib.dump"):
        emohelp.save(model, tmp_path / "m.npz")
    joblib.dump(model, tmp_path / "m.joblib")
    assert emohelp.predict(synthetic.file, model=joblib.load(tmp_path / "m.joblib")).equals(answers)


@pytest.mark.parametrize(
    ("function", "cause"), [(lambda x, _: x[::100], "as many for each"), (lambda *_: np.nan, "NaN")]
)
def test_a_function_that_gives_no_vector_is_told_so(synthetic, function, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(synthetic, system=make_system(function))


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_our_classifiers_in_cross_validation(synthetic, routing):
    GIVEN.clear()
    system, speakers = make_system("prosody", classifier=Listening()), synthetic.speaker
    given = {"X": list(synthetic.file), "params": {"groups": speakers}}
    with sklearn.config_context(enable_metadata_routing=routing):
        options = given if routing else {"X": synthetic, "groups": speakers}
        scores = cross_validate(system, y=synthetic.emotion, cv=GroupKFold(2), **options)
    assert scores["test_score"].mean() > 0.6 and GIVEN == [[6, 6], [6, 6]]


def test_a_search_by_speaker_can_be_the_classifier(synthetic):
    search = GridSearchCV(Ridge(), {"penalties": [(0.1,), (1.0,)]}, cv=GroupKFold(2))
    assert evaluate(synthetic, system=make_system("prosody", classifier=search)).score() > 0.6


def test_a_plain_pipeline_that_begins_with_an_extractor_is_a_system(synthetic):
    pipeline = make_pipeline(ProsodyFeatures(), StandardScaler(), LogisticRegression())
    assert evaluate(synthetic, system=pipeline).score() > 0.6


def test_a_trained_model_is_never_trained_anew_unasked(synthetic):
    with pytest.raises(InputError, match="model="):
        evaluate(synthetic, system=emohelp.load("light"))
