"""The syllable detector on a corpus with syllable labels: train it, score it and ship it."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from emohelp import corpora
from emohelp.attention import syllables
from emohelp.attention.hearing import hear
from emohelp.attention.syllable_training import best_threshold, train_detector
from emohelp.audio import speech
from emohelp.errors import UnavailableError
from emohelp.features.clips import Clip, as_clips
from emohelp.learning.classifier import inner_folds
from emohelp.parallel import run_all
from emohelp.storage import replacing


def detect_held_out(table: pd.DataFrame, *, folds: int = 5) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Find each speaker's syllables with a detector that was trained on other speakers.

    Returns the table with those syllables in place of its labels, and the boundary scores of the
    detector and of the envelope baseline, whose threshold is chosen on the same speakers.
    """
    heard = _listen_to(table)

    def one_fold(rows: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
        train, test = heard.iloc[rows[0]], heard.iloc[rows[1]]
        detector = train_detector(train.features, train.truth)
        depth = best_threshold(train.dips, train.truth)
        return test.assign(
            found=test.features.map(detector.boundaries),
            baseline=test.dips.map(lambda dips: syllables.pick_boundaries(dips, depth)),
        )

    splits = list(inner_folds(table.speaker.to_numpy(str), folds))
    done = pd.concat(run_all(one_fold, splits, "Folds")).sort_index()
    spans = [syllables.between(row.found, row.level) + row.offset for row in done.itertuples()]
    detected = table.assign(syllables=[tuple(map(tuple, rows.round(3).tolist())) for rows in spans])
    scores = [syllables.boundary_scores(done.truth, done[name]) for name in ("found", "baseline")]
    return detected, pd.DataFrame(scores, ["attention detector", "envelope baseline"])


def rebuild_shipped_detector(table: pd.DataFrame) -> None:
    """Train on every speaker and overwrite the package's weights."""
    heard = _listen_to(table)
    with replacing(syllables.WEIGHTS) as draft:
        np.savez(draft, **asdict(train_detector(heard.features, heard.truth)))


def _listen_to(table: pd.DataFrame) -> pd.DataFrame:
    if "syllables" not in table:
        raise UnavailableError(
            "this corpus has no syllable labels; use a copy of EMO-DB with its silb folder",
            "EMO-DB's syllable labels",
        )
    return pd.DataFrame(run_all(_listen, as_clips(table), "Listening"))


def _listen(clip: Clip) -> dict[str, np.ndarray | float]:
    pieces = clip.pieces()
    offset = pieces[0].start
    scene = hear(speech.cut(clip.read(), offset, pieces[-1].end))
    return {
        "features": syllables.frame_features(scene),
        "dips": syllables.envelope_dips(scene),
        "level": syllables.level(scene),
        "truth": np.unique(np.array(clip.syllables)) - offset,
        "offset": offset,
    }


if __name__ == "__main__":
    rebuild_shipped_detector(corpora.load("emodb"))
