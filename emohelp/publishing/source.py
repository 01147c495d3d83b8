"""The package's source as pages of the book, so that it can be read wherever the book is."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from emohelp.environment import PACKAGE

_PAGE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="source.css">
<nav><a href="../index.html">The book</a> · <a href="index.html">All modules</a></nav>
<h1>{title}</h1>{body}</html>"""
_STYLE = """body { font-family: sans-serif; margin: 1rem; line-height: 1.5 } h1 { font-size: 1.2rem }
pre { overflow-x: auto } :target { scroll-margin-top: 2rem }"""


def modules() -> dict[str, Path]:
    """Each module's file, by its name."""
    found = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file
        for file in sorted(PACKAGE.rglob("*.py"))
        if "_bundle" not in file.relative_to(PACKAGE).parts
    }
    return {name.removesuffix(".__init__"): file for name, file in found.items()}


def write_pages(html: Path) -> None:
    """Write a page for each module, and a list of them, to ``html/source``."""
    formatter, lexer = HtmlFormatter(lineanchors="line"), PythonLexer()
    pages = {
        name: highlight(file.read_text("utf-8"), lexer, formatter)
        for name, file in modules().items()
    }
    listed = "".join(f'<li><a href="{name}.html">{name}</a></li>' for name in sorted(pages))
    (html / "source").mkdir(exist_ok=True)
    for name, body in (pages | {"index": f"<ul>{listed}</ul>"}).items():
        title = "The source of emohelp" if name == "index" else name
        (html / "source" / f"{name}.html").write_text(_PAGE.format(title=title, body=body), "utf-8")
    (html / "source" / "source.css").write_text(_STYLE + formatter.get_style_defs(".highlight"))


def links(file: Path, page: str) -> str:
    """A page's last line: its own file to download, and the modules that it imports."""
    root, known = "../" * page.count("/"), modules()
    imported = {
        f"{package}.{name}" if f"{package}.{name}" in known else package
        for package, names in re.findall(
            r"from (emohelp[\w.]*) import ([\w, ]*)", file.read_text("utf-8")
        )
        for name in names.split(", ")
    }
    own = [
        f'<a href="{root}source/{name}.html">{name.removeprefix("emohelp.")}</a>'
        for name in sorted(imported & known.keys())
        if not name.startswith(("emohelp.report", "emohelp.study.run"))
    ]
    kind = "notebook" if file.suffix == ".ipynb" else "page"
    return (
        f'<p class="source-links"><a download href="{root}_sources/{page}{file.suffix}">Download '
        f'this {kind}</a> · <a href="{root}source/index.html">Read the source</a>'
        f"{': ' * bool(own)}{', '.join(own)}</p>"
    )


def address_from_reference(domain: str, info: dict[str, str]) -> str | None:
    """The address of a definition, as seen from the API reference."""
    try:
        thing = inspect.unwrap(resolve_name(f"{info['module']}:{info['fullname']}"))
        module, line = thing.__module__, inspect.getsourcelines(thing)[1]
    except (AttributeError, TypeError, ValueError, OSError):  # a property or a constant
        return None
    return f"../../source/{module}.html#line-{line}" if module.startswith("emohelp") else None
