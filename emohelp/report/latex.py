"""Tables for a paper."""

import re
from collections.abc import Iterable

import pandas as pd

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    # At the start of a row, [ and * would be read as options of the line break before it.
    | {sign: "{" + sign + "}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def escape(text: str) -> str:
    r"""LaTeX that prints the text as it is.

    Examples
    --------
    >>> print(escape(r"50% of \input{a_b}"))
    50\% of \textbackslash{}input\{a\_b\}
    """
    escaped = " ".join(text.split()).translate(_ESCAPES)
    return re.sub("-(?=-)", "-{}", escaped).replace("–", "--")


def tabular(table: pd.DataFrame) -> str:
    """A table, without its index, as a ``tabular`` that needs no package."""

    def row(cells: Iterable[object]) -> str:
        return " & ".join(escape(str(cell)) for cell in cells) + r" \\"

    sides = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    body = map(row, table.astype(object).where(table.notna(), "").to_numpy())
    lines = [
        rf"\begin{{tabular}}{{{sides}}}",
        row(table.columns),
        "\n".join(body),
        r"\end{tabular}",
    ]
    return "\n\\hline\n".join(lines) + "\n"
