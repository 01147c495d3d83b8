import numpy as np
import pytest

from emohelp import evaluate, make_system
from emohelp.attention.hearing import hear, steady
from emohelp.evaluation.tables import through
from emohelp.features.clips import as_clips
from emohelp.systems import gist


def test_steadying_halves_a_microphones_colour_in_decibels():
    speech = np.random.default_rng(0).exponential(0.002, size=(200, 128))
    gain = np.repeat([1, 16], 64)
    before, after = (steady(s, compression="none").mean(axis=0) for s in (speech, speech * gain))
    change = after / before
    np.testing.assert_allclose(change[64:] / change[:64], 4, rtol=1e-3)


def test_a_steadied_silence_is_silent():
    assert not steady(np.zeros((30, 128), np.float32)).any()


def test_unsteadied_features_are_the_root_of_the_plain_scenes_gist(synthetic):
    piece = as_clips(synthetic[:1])[0].pieces()[0]._replace(syllables=((0.1, 0.3), (0.3, 0.4)))
    expected = np.sqrt(hear(piece.samples).gist(np.array([0.2, 0.35]))).reshape(2, -1)
    np.testing.assert_allclose(gist.GistFeatures(steadied=False).describe(piece), expected, 1e-5)


def test_classes_and_their_recordings_get_equal_shares():
    counts = np.array([10, 30, 40])
    drawn = np.repeat([0, 1, 2], counts)[gist.balanced_rows(np.array(["a", "a", "b"]), counts)]
    assert np.bincount(drawn).tolist() == [20, 20, 40]


def test_the_pcas_rows_are_means_of_neighbours_and_never_more_than_asked():
    recording = np.arange(6.0)[:, None]
    assert sorted(gist.pooled_windows([recording], size=3).ravel()) == [0.5, 2.5, 4.5]
    assert len(gist.pooled_windows([recording] * 100, size=30)) == 30


@pytest.mark.parametrize("room", [0, 10**9], ids=["on disk", "in memory"])
def test_adapting_standardises_each_group_on_its_own_windows(synthetic, monkeypatch, room):
    monkeypatch.setattr(gist, "BYTES_IN_MEMORY", room)
    features, speakers = gist.GistFeatures(), synthetic.speaker.to_numpy(str)
    values = features.transform(synthetic)
    assert isinstance(values[-1], np.ndarray) == bool(room)
    own = speakers == speakers[-1]
    before, after = (np.concatenate(v[own]) for v in (values, features.adapted(values, speakers)))
    np.testing.assert_allclose(after.mean(axis=0), 0, atol=1e-3)
    assert np.median(after.std(axis=0)) == pytest.approx(1, abs=0.03)
    assert np.corrcoef(before[:, 5], after[:, 5])[0, 1] > 0.9999


def test_the_rest_of_a_test_corpus_changes_no_answer(synthetic):
    system, held = make_system("gist", hidden=[8]), synthetic.speaker == synthetic.speaker[0]
    whole, few = (
        evaluate(synthetic[~held], test=test, system=system).predictions.filter(like="p_")
        for test in (synthetic[held], synthetic[held][:2])
    )
    np.testing.assert_allclose(whole[:2], few, atol=1e-4)


def test_an_utterance_gets_the_mean_of_its_syllables_posteriors():
    random = np.random.default_rng(0)
    utterances = [random.normal(n % 2, 1, (n + 1, 6)) for n in range(10)]
    fitted = gist.GistNetwork(hidden=(3, 5)).fit(utterances, np.arange(10) % 2)
    singly = fitted.predict_proba([row[None] for row in utterances[4]])
    np.testing.assert_allclose(fitted.predict_proba(utterances)[4], singly.mean(axis=0), atol=1e-5)


def test_gist_has_a_window_for_each_labelled_syllable_wherever_padding_puts_it(corpus):
    row = corpus("emodb")[:1]
    plain, padded = map(np.asarray, gist.GistFeatures().transform(through(row, "", "silence=1")))
    assert plain.shape == (len(row.syllables[0]), 4000)
    np.testing.assert_allclose(padded, plain, atol=1e-3)
