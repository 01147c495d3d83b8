import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from emohelp import InputError, make_system
from emohelp.audio import files
from emohelp.features.clips import as_clips
from emohelp.systems.light import BLOCKS, LightFeatures


def test_an_extractor_works_in_a_pipeline_on_arrays(synthetic):
    arrays = [files.read(file) for file in synthetic.file]
    pipeline = make_pipeline(LightFeatures(rate=16000), StandardScaler(), LogisticRegression())
    scores = cross_val_score(
        pipeline, arrays, synthetic.emotion, groups=synthetic.speaker, cv=GroupKFold(4)
    )
    assert scores.mean() > 0.6


def test_a_system_works_in_a_search_on_paths(synthetic):
    search = GridSearchCV(make_system("prosody"), {"classifier__cost": [0.1, 1]}, cv=GroupKFold(2))
    search.fit(list(synthetic.file), synthetic.emotion, groups=synthetic.speaker)
    assert search.best_score_ > 0.6 and search.predict([synthetic.file[0]]) == synthetic.emotion[0]


def test_a_wrong_name_or_setting_lists_the_choices():
    with pytest.raises(InputError, match="gist, prosody"):
        make_system("jist")
    with pytest.raises(InputError, match="window"):
        make_system("gist", widow=1)


def test_lights_blocks_are_as_long_as_it_says(synthetic):
    features = LightFeatures().transform(synthetic)
    assert features.shape[1] == sum(size for size, _ in BLOCKS.values())
    assert np.isfinite(features).all()


def test_compare_equals_opensmile_on_the_file(synthetic):
    opensmile = pytest.importorskip("opensmile")
    theirs = opensmile.Smile(opensmile.FeatureSet.ComParE_2016).process_file(synthetic.file[0])
    ours = make_system("compare").features.transform(as_clips(synthetic[:2]))
    np.testing.assert_allclose(ours[0], theirs.to_numpy()[0], rtol=1e-5)
