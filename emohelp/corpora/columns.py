"""What the columns of a user's table mean, under the names that people give them."""

import re
from collections.abc import Iterable

import pandas as pd

from emohelp.errors import InputError

COLUMNS = [
    *("id", "corpus", "file", "start", "end", "channel"),
    *("speaker", "emotion", "language", "sex", "text", "listeners"),
]
_PART = "(seg|segment|utt|utterance|turn|clip|speech|audio|time|t)?"
_UNIT = (
    "(time|times|timestamp|t)?(in)?(s|secs?|seconds?|ms|msec|millis(econds?)?|samples?|frames?)?"
)
_PATTERNS = {
    "file": "(audio|wav|wave|sound|clip|recording|rel|relative|full)?(file|path|file(name|path))s?"
    "|audio|wav|wavname|fname|recording|clip",
    "speaker": "(speaker|spk|spkr|actor|subject|participant|talker)(id|name|no|number|code)?|clientid",
    "emotion": "(emotion|emo)s?(label|class|category|name)?|labels?|class|category",
    "start": f"{_PART}(start|begin|beginning|onset){_UNIT}|[tx]min|begintimessmsec|from",
    "end": f"{_PART}(end|stop|finish){_UNIT}|[tx]max|endtimessmsec|to",
    "offset": f"offset{_UNIT}",
    "duration": f"(duration|dur|length){_UNIT}",
    "channel": "(audio)?(channel|chan|ch)(id|no|number|index)?",
    "language": "language|lang",
    "sex": "sex|gender",
    "text": "text|transcript|transcription",
    "split": "(data|dataset)?(split|partition|set|subset)(name)?|traintest(split)?|traindevtest",
    **{name: name for name in ("id", "corpus", "listeners", "sentence", "distortion", "syllables")},
}


def key(name: object) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def meaning(name: object) -> str | None:
    """The column that a name usually stands for: ``speaker`` for ``Speaker ID``."""
    word = key(name)
    return next((role for role, names in _PATTERNS.items() if re.fullmatch(names, word)), None)


def choose(role: str, names: Iterable[str]) -> str | None:
    """The one of ``names`` that plays a role. The role's own name goes before any other."""
    found = [name for name in names if meaning(name) == role]
    if exact := [name for name in found if key(name) == role]:
        if exact[1:]:
            raise InputError(f"the column {role} stands twice in the header; rename one")
        return exact[0]
    if found[1:] and role == "text":
        return None  # only the systems that read words need it, and they say so
    if found[1:]:
        raise InputError(
            f"the columns {' and '.join(found)} could each be the {role}; "
            f"rename the one that is to {role}"
        )
    return found[0] if found else None


def column(table: pd.DataFrame, name: str) -> str:
    """Find a column of a loaded table by the name that a user calls it.

    Parameters
    ----------
    table : DataFrame
        As :func:`load` returns it.
    name : str
        In any letter case, or as the manifest had it.

    Returns
    -------
    str
        The column's name in ``table``.

    Examples
    --------
    >>> column(pd.DataFrame(columns=["speaker", "Site"]), "site")
    'Site'
    """
    alike = [other for other in table if key(other) == key(name)]
    for candidate in (name, *alike, meaning(name)):
        if candidate is not None and candidate in table:
            return candidate
    raise InputError(f"there is no column {name!r}; choose from {', '.join(map(str, table))}")
