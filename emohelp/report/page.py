"""A report as one HTML file that needs no other, with each table beside it as CSV and LaTeX."""

import base64
import hashlib
import html
import io
import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from emohelp.errors import InputError
from emohelp.report.export import write_csv
from emohelp.report.latex import tabular
from emohelp.storage import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INDEX = "index.html"
_RECORD = re.compile(rb'<meta name="wrote" content="([\w-]+\.(?:csv|tex)) (\w+)">')
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2024; --paper: #fff; --faint: #59636e;
  --rule: #d5dae0; --accent: #0072b2; --note: #fff4dc }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e7ea; --paper: #15181c; --faint: #a2abb5;
  --rule: #39414a; --accent: #6cbcf0; --note: #3a2f14 } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 52rem; margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; line-height: 1.25 }
h2 { font-size: 1.25rem; margin-top: 2.2rem; border-bottom: 1px solid var(--rule) }
a { color: var(--accent) }
ul { padding-left: 1.2rem }
li { margin: .3rem 0 }
figure { margin: 1.2rem 0 }
figcaption { color: var(--faint); font-size: .9rem; margin: .3rem 0 }
img { max-width: 100%; background: #fff; border-radius: 4px }
audio { max-width: 100% }
.note { background: var(--note); padding: .6rem .8rem; border-radius: 4px }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums;
  overflow-wrap: normal }
th, td { padding: .3rem .55rem; border-bottom: 1px solid var(--rule); text-align: left;
  vertical-align: top }
.number { text-align: right }
@media (max-width: 30rem) { table { font-size: .82rem } th, td { padding: .3rem } }
"""


class Markup(str):
    """HTML that is put on a page as it is. Every other string is escaped."""


def tag(name: str, /, *content: object, **attributes: object) -> Markup:
    """An element, whose content and attributes stay text. ``class_`` stands for ``class``.

    Examples
    --------
    >>> tag("b", "a < b", class_="x")
    '<b class="x">a &lt; b</b>'
    """
    given = "".join(f' {k.rstrip("_")}="{html.escape(str(v))}"' for k, v in attributes.items())
    inside = "".join(x if isinstance(x, Markup) else html.escape(str(x)) for x in content)
    closing = "" if name in ("img", "meta", "br") else f"{inside}</{name}>"
    return Markup(f"<{name}{given}>{closing}")


class Page:
    """A page that is built from top to bottom, for light and dark themes and for phones.

    Parameters
    ----------
    title : str
        The first heading.
    kind : str
        The kind of report. It replaces only an earlier report of the same kind.
    """

    def __init__(self, title: str, *, kind: str) -> None:
        self.title, self.kind = title, kind
        self._parts = [tag("h1", title)]
        self._files: dict[str, bytes] = {}

    def add(self, element: Markup) -> None:
        """Add anything made by :func:`tag`."""
        self._parts.append(element)

    def heading(self, words: str) -> None:
        """Start a section."""
        self.add(tag("h2", words))

    def paragraph(self, *content: object) -> None:
        """Add a paragraph."""
        self.add(tag("p", *content))

    def note(self, *content: object) -> None:
        """Add a paragraph that stands out."""
        self.add(tag("p", *content, class_="note"))

    def items(self, lines: Iterable[object]) -> None:
        """Add a list."""
        self.add(tag("ul", *(tag("li", line) for line in lines)))

    def table(
        self,
        table: pd.DataFrame,
        caption: str,
        *,
        name: str | None = None,
        values: pd.DataFrame | None = None,
        most: int | None = None,
    ) -> None:
        """Add a table, without its index.

        With ``name``, it is also written as ``<name>.tex`` and ``<name>.csv``. The CSV holds
        ``values``, if those are given. The page shows only the first ``most`` rows.
        """
        cells = table.astype(object).where(table.notna(), "")
        kinds = ["number" if pd.api.types.is_numeric_dtype(t) else "text" for t in table.dtypes]

        def row(cell: str, content: Iterable[object]) -> Markup:
            pairs = zip(content, kinds, strict=True)
            return tag("tr", *(tag(cell, value, class_=kind) for value, kind in pairs))

        body = (row("td", content) for content in cells.iloc[:most].to_numpy())
        grid = tag("table", tag("thead", row("th", table.columns)), tag("tbody", *body))
        if most is not None and len(table) > most:
            caption += f" The first {most} of {len(table)} rows are shown."
        if name is not None:
            sheet = io.StringIO()
            write_csv(table if values is None else values, sheet)
            self._files[f"{name}.csv"] = sheet.getvalue().encode()
            self._files[f"{name}.tex"] = tabular(table).encode()
            caption += f" ({name}.csv, {name}.tex)"
        self.add(tag("figure", tag("figcaption", caption), tag("div", grid, class_="scroll")))

    def figure(self, figure: "Figure", caption: str, alt: str) -> None:
        """Add a figure, which is kept inside the page."""
        import matplotlib

        drawing = io.BytesIO()
        # The browser sets the text, so it has letters that Matplotlib's font lacks.
        settings = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "emohelp"})
        with settings, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure.savefig(drawing, format="svg", dpi=150, metadata={"Date": None})
        source = "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
        self.add(tag("figure", tag("img", src=source, alt=alt), tag("figcaption", caption)))

    def write(self, directory: str | Path) -> Path:
        """Write ``index.html`` and the tables in place of an earlier report, and return the page."""
        directory = Path(directory)
        check_folder(directory, self.kind, {Path(name).stem for name in self._files})
        stale = _written(directory).difference(self._files)
        head = [
            tag("meta", charset="utf-8"),
            _signature(self.kind),
            *(tag("meta", name="wrote", content=f"{n} {_mark(b)}") for n, b in self._files.items()),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", self.title),
            tag("style", Markup(_STYLE)),
        ]
        head_and_body = (
            tag(n, Markup("\n".join(p))) for n, p in (("head", head), ("body", self._parts))
        )
        document = f"<!doctype html>\n{tag('html', *head_and_body, lang='en')}\n"
        for name, content in {INDEX: document.encode(), **self._files}.items():
            with replacing(directory / name) as draft:
                draft.write_bytes(content)
        for name in stale:
            (directory / name).unlink()
        return directory / INDEX


def check_folder(directory: str | Path, kind: str, tables: Iterable[str] = ()) -> None:
    """Raise unless a report with these tables can be written there with nothing lost.

    A report may replace an earlier one of its kind, and those of its tables that nobody has edited.
    """
    directory = Path(directory)
    nearest = next(p for p in (directory, *directory.absolute().parents) if p.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file; a report needs a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} cannot be written to; choose another folder for the report")
    ours = _written(directory)
    if _signature(kind).encode() in _index(directory):
        ours.add(INDEX)
    names = [INDEX, *(f"{table}.{form}" for table in sorted(tables) for form in ("csv", "tex"))]
    if foreign := [name for name in names if name not in ours and (directory / name).exists()]:
        raise InputError(
            f"{directory}: the report would replace {', '.join(foreign)}, which no earlier {kind} "
            "report left in that state; move them, or choose another folder"
        )


def _signature(kind: str) -> Markup:
    return tag("meta", name="generator", content=f"emohelp {kind} report")


def _index(directory: Path) -> bytes:
    return (directory / INDEX).read_bytes() if (directory / INDEX).is_file() else b""


def _written(directory: Path) -> set[str]:
    """The tables that the folder's page lists, and that are still as it wrote them."""
    listed = ((directory / n.decode(), m.decode()) for n, m in _RECORD.findall(_index(directory)))
    return {
        path.name for path, mark in listed if path.is_file() and _mark(path.read_bytes()) == mark
    }


def _mark(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
