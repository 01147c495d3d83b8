"""Put together the table of utterances that an experiment trains or tests on."""

from collections.abc import Sequence

import pandas as pd

from emohelp import corpora
from emohelp.audio import distortions
from emohelp.errors import InputError

Classes = str | Sequence[str] | None
Recipes = str | Sequence[str]


def name_of(table: pd.DataFrame) -> str:
    """What to call a table in a message."""
    return "+".join(table.corpus.unique())


def filled_column(table: pd.DataFrame, name: str) -> str:
    """The table's own spelling of a column's name. Raises if it is absent or has empty cells."""
    found = corpora.column(table, name)
    if len(empty := table.id[table[found].isna() | (table[found] == "")]):
        raise InputError(f"{name_of(table)}: its {name} is empty for {', '.join(empty[:5])}")
    return found


def recipes_of(recipes: Recipes) -> list[str]:
    """One recipe or several as a checked list. ``"none"`` stands for no recipe."""
    listed = [recipes] if isinstance(recipes, str) else recipes
    listed = [recipe for recipe in dict.fromkeys(listed) if recipe not in ("", "none")]
    for recipe in listed:
        distortions.parse(recipe)
    return listed


def through(table: pd.DataFrame, *recipes: str) -> pd.DataFrame:
    """The table as heard through a simulated channel, once for each recipe.

    Parameters
    ----------
    table : DataFrame
        As :func:`emohelp.corpora.load` gives it.
    *recipes : str
        See :func:`emohelp.audio.distortions.distort`. ``""`` leaves the audio as it is.

    Returns
    -------
    DataFrame
        The copies one after the other, with their recipe in ``distortion``.

    Examples
    --------
    >>> through(pd.DataFrame({"file": ["a.wav"]}), "", "telephone").distortion.tolist()
    ['', 'telephone']
    """
    recipes_of(recipes)
    before = table.get("distortion", pd.Series("", table.index)).fillna("")
    copies = [table.assign(distortion=(before + " " + recipe).str.strip()) for recipe in recipes]
    return pd.concat(copies, ignore_index=True)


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


def anger_task(data: "corpora.Data", *, distortion: str = "", seed: int = 0) -> pd.DataFrame:
    """Polzehl's task: anger against all else, at 40 to 60."""
    table = with_share(corpora.load(data, "anger,non-anger"), "anger", 0.4, seed=seed)
    return through(table, distortion)
