"""Put together the table of utterances that an experiment trains or tests on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from emohelp import corpora
from emohelp.audio import distortions
from emohelp.corpora.emotions import keep_classes
from emohelp.errors import InputError

Classes = str | Sequence[str] | None


def gather(data: Any, classes: Classes = None) -> pd.DataFrame:
    """One table from a corpus name, a manifest's path, a table, or a list of those."""
    if isinstance(data, str | Path):
        return corpora.load(data, classes)
    if not isinstance(data, pd.DataFrame):
        data = pd.concat([gather(part) for part in data])
    table = data.reset_index(drop=True)
    return table if classes is None else keep_classes(table, classes, name_of(table))


def name_of(table: pd.DataFrame) -> str:
    """What to call a table in a message."""
    return "+".join(table.corpus.unique())


def through(table: pd.DataFrame, *recipes: str) -> pd.DataFrame:
    """The table as heard through a simulated channel, once for each recipe; ``""`` is clean.

    See :func:`emohelp.audio.distortions.distort` for recipes.
    """
    for recipe in recipes:
        distortions.parse(recipe)
    return pd.concat([table.assign(distortion=recipe) for recipe in recipes], ignore_index=True)


def with_share(table: pd.DataFrame, emotion: str, share: float, *, seed: int = 0) -> pd.DataFrame:
    """The largest random subset in which one emotion makes up ``share`` of the utterances."""
    if not 0 < share < 1:
        raise InputError(f"invalid share {share}; choose a fraction between 0 and 1")
    members, others = table[table.emotion == emotion], table[table.emotion != emotion]
    total = min(len(members) / share, len(others) / (1 - share))
    kept = [
        members.sample(round(total * share), random_state=seed),
        others.sample(round(total * (1 - share)), random_state=seed),
    ]
    return pd.concat(kept).sort_index().reset_index(drop=True)


def anger_task(data: Any, *, distortion: str = "", seed: int = 0) -> pd.DataFrame:
    """Polzehl's task: anger against all else, at 40 to 60."""
    table = with_share(gather(data, "anger,non-anger"), "anger", 0.4, seed=seed)
    return through(table, distortion)
