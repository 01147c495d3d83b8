"""Class names: one spelling, one order, and the choice of some of them."""

import re
import unicodedata
from collections.abc import Sequence

import pandas as pd

from emohelp.errors import InputError

ORDER = ("anger", "happiness", "sadness", "neutral", "boredom", "fear", "disgust", "calm")
POOLED = "non-anger"
_SPELLINGS = {
    "anger": ("angry", "ang"),
    "happiness": ("happy", "hap", "joy", "joyful"),
    "sadness": ("sad",),
    "neutral": ("neu", "neutrality"),
    "boredom": ("bored",),
    "fear": ("fearful", "fea", "afraid", "scared"),
    "disgust": ("disgusted", "dis"),
    "calm": ("calmness",),
    "surprise": ("surprised",),
    POOLED: ("non anger", "nonanger", "non angry", "not angry", "not anger"),
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}


def normalise_emotion(label: str) -> str:
    """The class of a label: ``" Angry"`` is ``"anger"``, and ``"1.0"`` is ``"1"``.

    Parameters
    ----------
    label : str
        As a corpus or a user spells it.

    Returns
    -------
    str
        The usual name, or else the label in lower case.

    Examples
    --------
    >>> normalise_emotion("Joy"), normalise_emotion("Fed up")
    ('happiness', 'fed up')
    """
    label = " ".join(unicodedata.normalize("NFC", label).lower().split())
    if code := re.fullmatch(r"\+?(-?\d{1,15})([.,]0*)?", label):
        return str(int(code[1]))
    return _NAMES.get(label.replace("-", " ").replace("_", " "), label)


def classes_of(table: pd.DataFrame) -> list[str]:
    """The classes in a table: the eight usual ones in a fixed order, then the others sorted.

    Parameters
    ----------
    table : DataFrame
        With an ``emotion`` column.

    Returns
    -------
    list of str

    Examples
    --------
    >>> classes_of(pd.DataFrame({"emotion": ["awe", "neutral", "anger"]}))
    ['anger', 'neutral', 'awe']
    """
    present = set(table["emotion"].unique())
    return [name for name in ORDER if name in present] + sorted(present.difference(ORDER))


def keep_classes(table: pd.DataFrame, classes: str | Sequence[str], name: str) -> pd.DataFrame:
    """The rows of the given classes. ``name`` stands for the table in messages."""
    labels = classes.split(",") if isinstance(classes, str) else classes
    wanted = [normalise_emotion(str(label)) for label in labels if str(label).strip()]
    choices = ", ".join(dict.fromkeys([*classes_of(table), POOLED]))
    if not wanted:
        raise InputError(f"no class is given for {name}; choose from {choices}")
    if POOLED in wanted:
        if others := sorted(set(wanted) - {"anger", POOLED}):
            raise InputError(f"{POOLED} already pools {', '.join(others)}; choose anger,{POOLED}")
        table = table.assign(emotion=table["emotion"].where(table["emotion"] == "anger", POOLED))
    present = set(table["emotion"].unique())
    if absent := [label for label in wanted if label not in present]:
        raise InputError(f"{name} has no class {', '.join(absent)}; choose from {choices}")
    return table[table["emotion"].isin(wanted)].reset_index(drop=True)
