"""Class names: one spelling, one order, and the choice of some of them."""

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
    """The class of a label: ``" Angry"`` is ``"anger"``. Unknown labels are only lower-cased."""
    label = " ".join(unicodedata.normalize("NFC", label).lower().split())
    return _NAMES.get(label.replace("-", " ").replace("_", " "), label)


def classes_of(table: pd.DataFrame) -> list[str]:
    """The classes in a table: the eight usual ones in a fixed order, then the others sorted."""
    present = set(table["emotion"])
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
    present = set(table["emotion"])
    if absent := [label for label in wanted if label not in present]:
        raise InputError(f"{name} has no class {', '.join(absent)}; choose from {choices}")
    return table[table["emotion"].isin(wanted)].reset_index(drop=True)
