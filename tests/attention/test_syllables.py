import numpy as np
import pytest

from emohelp.attention import syllables
from emohelp.attention.hearing import hear
from emohelp.audio import speech
from emohelp.features.clips import as_clips
from emohelp.study import detection
from emohelp.study.plan import results_of


def test_boundary_scores_on_a_worked_example():
    # 0.52 is claimed once, and 0.9 is 60 ms from its nearest: 2 hits of 4 labelled and 3 found.
    truth, found = np.array([0.1, 0.5, 0.54, 0.9]), np.array([0.15, 0.52, 0.96])
    scores = syllables.boundary_scores([truth], [found])
    assert scores == pytest.approx({"precision": 2 / 3, "recall": 1 / 2, "F": 4 / 7})


def test_a_pause_is_not_a_syllable():
    levels = np.repeat([1.0, 0.01, 0.8], 20)
    spans = syllables.between(np.array([0, 0.2, 0.4, 0.6]), levels)
    assert spans.tolist() == [[0, 0.2], [0.4, 0.6]]


def test_the_shipped_weights_fit_the_present_features(corpus):
    truths, found = [], []
    for clip in as_clips(corpus("emodb")[::15]):
        samples, offset = speech.trim(clip.read())
        truths.append(np.unique(clip.syllables) - offset)
        features = syllables.frame_features(hear(samples))
        found.append(syllables.shipped_detector().boundaries(features))
    assert syllables.boundary_scores(truths, found)["F"] >= 0.85


def test_a_speakers_own_labels_never_reach_their_detector(corpus):
    table = corpus("emodb").groupby("speaker").head(4).head(12).reset_index(drop=True)
    own = table.speaker == table.speaker[0]
    spoiled = table.assign(syllables=table.syllables.where(~own, table.syllables.str[:1]))
    before, after = (detection.detect_held_out(t)[0].syllables for t in (table, spoiled))
    assert before[own].tolist() == after[own].tolist()
    assert before[~own].tolist() != after[~own].tolist()


def test_the_stored_scores_on_unseen_speakers_meet_the_bar():
    """nbval checks that the code still gives these."""
    stored = results_of("syllables")
    detector, baseline = stored.tables["boundaries"].F
    labelled, detected = (
        stored.evaluations[f"{kind} syllables"].score() for kind in ("labelled", "detected")
    )
    assert detector >= 0.80 and detector > baseline
    assert labelled - detected <= 0.02
