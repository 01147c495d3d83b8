"""The syllable detector on a corpus with syllable labels: train it, score it and ship it."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from emohelp.attention import syllables
from emohelp.attention.hearing import hear
from emohelp.attention.syllable_training import best_threshold, train_detector
from emohelp.audio import speech
from emohelp.cache import digest, remember
from emohelp.errors import InputError
from emohelp.features.clips import Clip, as_clips
from emohelp.learning.classifier import inner_folds
from emohelp.parallel import run_all
from emohelp.storage import replacing


def detect_held_out(table: pd.DataFrame, *, folds: int = 5) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Find each speaker's syllables with a detector that was trained on other speakers.

    Returns the table with those syllables in place of its labels, and the boundary scores of the
    detector and of the envelope baseline, whose threshold is chosen on the same speakers.
    """
    clips = _labelled_clips(table)
    code = 1
    key = digest([clip.key() for clip in clips], list(table.speaker), folds, code)
    found = remember("syllables", key, lambda: _detect(clips, table.speaker.to_numpy(), folds))
    spans = np.split(found["spans"], np.cumsum(found["counts"])[:-1])
    detected = table.assign(syllables=[tuple(map(tuple, rows.tolist())) for rows in spans])
    methods = ["attention detector", "envelope baseline"]
    return detected, pd.DataFrame(found["scores"], methods, ["precision", "recall", "F"])


def rebuild_shipped_detector(table: pd.DataFrame) -> None:
    """Train on every speaker and overwrite the package's weights."""
    heard = pd.DataFrame(run_all(_listen, _labelled_clips(table), "Listening"))
    with replacing(syllables.WEIGHTS) as draft:
        np.savez(draft, **asdict(train_detector(heard.features, heard.truth)))


def _labelled_clips(table: pd.DataFrame) -> list[Clip]:
    if "syllables" not in table:
        raise InputError("this corpus has no syllable labels; choose emodb")
    return as_clips(table)


def _listen(clip: Clip) -> dict[str, Any]:
    samples, offset = speech.trim(clip.read())
    scene = hear(samples)
    return {
        "features": syllables.frame_features(scene),
        "dips": syllables.envelope_dips(scene),
        "level": syllables.level(scene),
        "truth": np.unique(np.array(clip.syllables)) - offset,
        "offset": offset,
    }


def _detect(clips: list[Clip], speakers: np.ndarray, folds: int) -> dict[str, Any]:
    heard = pd.DataFrame(run_all(_listen, clips, "Listening"))

    def one_fold(masks: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
        train, test = heard[masks[0]], heard[masks[1]]
        detector = train_detector(train.features, train.truth)
        depth = best_threshold(train.dips, train.truth)
        return test.assign(
            found=test.features.map(detector.boundaries),
            baseline=test.dips.map(lambda dips: syllables.pick_boundaries(dips, depth)),
        )

    done = pd.concat(run_all(one_fold, list(inner_folds(speakers, folds)), "Folds")).sort_index()
    spans = [syllables.between(row.found, row.level) + row.offset for row in done.itertuples()]
    scores = [syllables.boundary_scores(done.truth, done[name]) for name in ("found", "baseline")]
    return {
        "spans": np.concatenate(spans).round(3),
        "counts": list(map(len, spans)),
        "scores": [list(row.values()) for row in scores],
    }
