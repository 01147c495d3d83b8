"""Read columns out of a path, by a pattern such as ``{emotion}/{}-{speaker}.wav``."""

import re

from emohelp.corpora.paths import readable
from emohelp.errors import InputError

_FIELD = re.compile(r"\{([^\W\d]\w*)?(?::([1-9]\d?))?\}")
_COPY = re.compile(r".+( ?\(\d+\)|[ -]+copy( \d+)?)", re.IGNORECASE)


class Pattern:
    """``{name}`` is a column, ``{}`` is passed over, and ``{name:2}`` is two characters wide."""

    def __init__(self, text: str) -> None:
        pieces = _FIELD.split(readable(text).replace("\\", "/").removeprefix("./"))
        self._literals, self._names, self._widths = pieces[::3], pieces[1::3], pieces[2::3]
        if re.search("[{}*]", "".join(self._literals)):
            raise InputError(
                f"invalid pattern {text!r}; write {{name}} for a column, {{}} for a part to pass "
                "over, and {name:2} for a column of two characters"
            )
        self.columns = list(dict.fromkeys(filter(None, self._names)))
        if "file" in self.columns:
            raise InputError(f"invalid pattern {text!r}; the path itself is the column file")
        # Where the longest and the shortest fields agree, there is only one way to read a path.
        self._readings = [
            [self._compile(repeat, narrow) for repeat in ("", "?")] for narrow in (True, False)
        ]

    def _compile(self, repeat: str, narrow: bool) -> re.Pattern[str]:
        """A ``narrow`` column holds none of the separators that stand beside it."""
        parts = [re.escape(self._literals[0])]
        for place, (name, width) in enumerate(zip(self._names, self._widths, strict=True)):
            before, after = self._literals[place : place + 2]
            beside = "".join(c for c in before[-1:] + after[:1] if not c.isalnum())
            if width:
                field = f"[^/]{{{width}}}"
            else:
                field = f"[^/{re.escape(beside) * narrow}]+{repeat}" if name else f"[^/]*{repeat}"
            if name:
                field = f"(?P={name})" if name in self._names[:place] else f"(?P<{name}>{field})"
            parts += [field, re.escape(after)]
        return re.compile("".join(parts), re.IGNORECASE)

    def read(self, path: str) -> dict[str, str]:
        """The columns in a path, or ValueError with the reason why it has none."""
        for readings in self._readings:
            one, other = (reading.fullmatch(readable(path)) for reading in readings)
            if not (one and other):
                continue
            for name in self.columns:
                if one[name] != other[name]:
                    raise ValueError(f"its {name} could be {other[name]!r} or {one[name]!r}")
                if name in ("speaker", "emotion") and _COPY.fullmatch(one[name]):
                    raise ValueError(f"its {name}, {one[name]!r}, is named like a copy of a file")
            return {name: one[name].strip() for name in self.columns}
        raise ValueError("it does not match the pattern")
