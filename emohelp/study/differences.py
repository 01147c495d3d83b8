"""Compare a run with the stored one, allowing for the rounding of another processor."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from emohelp.study.results import Results

# With another processor's instructions, up to 3 % of a network's answers changed, and its
# probabilities by 0.006 on average. The linear systems' did not move.
ANSWERS = 0.05  # the share of a column's answers that may change, and four more
NUMBERS = 0.02  # how far numbers may move, as a share of 1 or of their column's largest
NAMES = 0.1  # the share of a table's names that may change, as near ties do in a ranking


def differences(new: Results, old: Results) -> list[str]:
    """A line for each column that moved beyond its tolerance, and each that only one run has.

    What ``new`` took from the stored results is not compared, nor is a table named "about ...".
    """
    ours, theirs = _frames(new), _frames(old)
    lines = [f"{name}: only in one of the runs" for name in sorted(ours.keys() ^ theirs.keys())]
    for name in sorted(ours.keys() & theirs.keys() - new.reused.keys()):
        a, b = ours[name], theirs[name]
        if len(a) != len(b) or set(a.columns) != set(b.columns):
            lines.append(f"{name}: other rows or columns than were stored")
        else:
            moved = _in_answers(a, b) if name in new.evaluations else _in_table(a, b)
            lines += [f"{name} | {line}" for line in moved]
    return lines


def _frames(results: Results) -> dict[str, pd.DataFrame]:
    tables = {name: t for name, t in results.tables.items() if not name.startswith("about ")}
    return tables | {name: result.predictions for name, result in results.evaluations.items()}


def _in_answers(new: pd.DataFrame, old: pd.DataFrame) -> Iterator[str]:
    for column in new:
        a, b = new[column].to_numpy(), old[column].to_numpy()
        if is_numeric_dtype(old[column]):
            # A few utterances lie on an edge, so it is the mean that must hold still.
            if (moved := _distances(a, b).mean()) > NUMBERS:
                yield f"{column}: moved by {moved:.3f} on average"
        elif (changed := np.sum(a != b)) > 4 + ANSWERS * len(a):
            yield f"{column}: {changed} of {len(a)} changed"


def _in_table(new: pd.DataFrame, old: pd.DataFrame) -> Iterator[str]:
    if len(set(new.index) - set(old.index)) > NAMES * len(old):
        yield "other rows than were stored"
    for column in new:
        a, b = new[column].to_numpy(), old[column].to_numpy()
        if is_numeric_dtype(old[column]):
            if (moved := _distances(a, b).max(initial=0)) > NUMBERS:
                yield f"{column}: moved by {moved:.3f}"
        elif len(set(map(str, a)) - set(map(str, b))) > NAMES * len(a):
            yield f"{column}: other words than were stored"


def _distances(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    a, b = new.astype(float), old.astype(float)
    scaled = np.abs(a - b) / np.nanmax(np.abs(b), initial=1)
    return np.where(np.isnan(scaled), np.isnan(a) != np.isnan(b), scaled)
