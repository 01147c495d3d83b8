"""What looks wrong in a corpus, each finding as a sentence."""

import numpy as np
import pandas as pd
from scipy import stats

from emohelp.audio import RATE
from emohelp.errors import InputError
from emohelp.evaluation.duplicates import fingerprint, near_duplicates
from emohelp.evaluation.ratings import concordance
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.uncertainty import FEWEST_TO_COMPARE
from emohelp.features.clips import Clip, as_clips
from emohelp.parallel import run_all
from emohelp.report.text import percent

_IMBALANCE = 2
_RARELY = 0.001  # many columns and classes are looked at, so chance must be well ruled out


def imbalance(labels: pd.Series) -> list[str]:
    """A finding if one class has at least twice the clips of another."""
    counts = labels.value_counts()
    if counts.iloc[0] < _IMBALANCE * counts.iloc[-1]:
        return []
    return [
        f"The classes are imbalanced: {counts.index[0]} has {counts.iloc[0]} clips and "
        f"{counts.index[-1]} has {counts.iloc[-1]}. Always answering {counts.index[0]} has an accuracy "
        f"of {percent(counts.iloc[0] / len(labels))} %, so report the UAR."
    ]


def uneven_speakers(speakers: pd.Series) -> list[str]:
    """Findings if the speakers are few, or one of them gives much of the corpus."""
    shares, found = speakers.value_counts(normalize=True), []
    if len(shares) < FEWEST_TO_COMPARE:
        found.append(
            f"There are too few speakers to compare systems: {len(shares)}, where it takes "
            f"{FEWEST_TO_COMPARE}."
        )
    if shares.iloc[0] > max(0.2, 2.5 / len(shares)):
        found.append(
            f"Speaker {shares.index[0]} gives {percent(shares.iloc[0])} % of the clips, so the scores "
            "are largely that speaker's."
        )
    return found


def class_ties(labels: pd.Series, values: pd.Series) -> list[str]:
    """Findings if a column, such as the speaker or the sentence, gives classes away."""
    counts, found = pd.crosstab(values, labels), []
    totals = counts.sum()
    for emotion, value in counts.idxmax().items():
        own = counts.loc[value, emotion]
        others, rest = counts.loc[value].sum() - own, totals.sum() - totals[emotion]
        cells = [[own, totals[emotion] - own], [others, rest - others]]
        share = own / totals[emotion]
        if share >= max(0.5, 3 * others / max(rest, 1)) and stats.fisher_exact(cells)[1] < _RARELY:
            found.append(
                f"The class {emotion} is tied to {values.name} {value}, with {own} of its "
                f"{totals[emotion]} clips, against {others} of the other classes' {rest}."
            )
    # Guess each clip's class from the other clips that share its value.
    itself = labels.to_numpy()[:, None] == counts.columns.to_numpy()
    votes = (counts.loc[values].to_numpy() - itself) / totals.to_numpy()
    clips = pd.DataFrame({"emotion": labels})
    uar = Evaluation.of(clips, predicted=counts.columns[votes.argmax(axis=1)]).score("uar")
    chance = 1 / len(totals)
    if uar > chance + (1 - chance) / 4 and stats.chi2_contingency(counts)[1] < _RARELY:
        found.append(
            f"The classes are tied to {values.name}: with no audio, it alone gives a UAR of "
            f"{percent(uar)} %, where chance is {percent(chance)} %. A system may be recognising that."
        )
    return found


def rating_ties(ratings: pd.Series, values: pd.Series) -> list[str]:
    """A finding if a column gives the ratings away."""
    groups = ratings.groupby(values)
    others = groups.transform("size") - 1
    guesses = ((groups.transform("sum") - ratings) / others).where(others > 0, ratings.mean())
    if (score := concordance(ratings, guesses)) < 0.5:
        return []
    return [
        f"The ratings are tied to {values.name}: with no audio, it alone gives a CCC of {score:.2f}. "
        "A system may be recognising that."
    ]


def listen(table: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """Each clip's seconds, which are NaN if it cannot be read, and the near-duplicate pairs."""
    seconds, prints = np.full(len(table), np.nan), [np.zeros(0, np.uint32)] * len(table)
    rows = np.flatnonzero(table.file.astype(bool)) if "file" in table else np.zeros(0, int)
    if len(rows):
        heard = run_all(_hear, as_clips(table.iloc[rows]), "Looking for duplicates")
        for row, (length, bits) in zip(rows, heard, strict=True):
            seconds[row], prints[row] = length, bits
    return seconds, near_duplicates(prints)


def _hear(clip: Clip) -> tuple[float, np.ndarray]:
    try:
        samples = clip.read()
    except InputError:
        return np.nan, np.zeros(0, np.uint32)
    return len(samples) / RATE, fingerprint(samples)
