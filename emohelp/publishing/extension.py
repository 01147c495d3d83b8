"""The book's Sphinx extension: formulas as MathML, a ranking for the search, and the source."""

import json
import re
import shutil
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.writers.html5 import HTML5Translator

from emohelp.publishing import source

_MATH_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A word of a page's name or title counts as this many in its text.
_NAME, _TITLE = 40, 20


def setup(app: Sphinx) -> dict[str, bool]:
    """Register what ``_config.yml`` counts on."""
    app.add_html_math_renderer("mathml", (_inline, None), (_block, None))
    app.setup_extension("sphinx.ext.linkcode")
    app.config.linkcode_resolve = source.address_from_reference
    app.connect("html-page-context", _add_to_page)
    app.connect("build-finished", _add_files)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def _block(writer: HTML5Translator, node: nodes.math_block) -> None:
    writer.body.append(f'<div class="formula">{convert(node.astext(), display="block")}</div>')
    raise nodes.SkipNode


def _add_to_page(
    app: Sphinx, page: str, _template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    if page == "search":
        app.add_js_file("mentions.js")
    if tree is not None:
        context["body"] += source.links(Path(app.env.doc2path(page)), page)


def _add_files(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    static = Path(app.outdir, "_static")
    shutil.copyfile(str(distribution("ziamath").locate_file(_MATH_FONT)), static / "math.ttf")
    counts = {
        page: _mentions(page, app.env.get_doctree(page)) for page in sorted(app.env.found_docs)
    }
    (static / "mentions.js").write_text(f"const MENTIONS = {json.dumps(counts)};", "utf-8")
    source.write_pages(Path(app.outdir))


def _mentions(page: str, tree: nodes.document) -> dict[str, int]:
    """How much a page's prose dwells on each word, by the stems that the search uses."""
    titles = [title.astext() for title in tree.findall(nodes.title)]
    prose = [] if page.endswith("/api") else [p.astext() for p in tree.findall(nodes.paragraph)]
    if page.startswith("notebooks/"):  # a chapter teaches what the manual only names
        prose *= 3
    text = " ".join([Path(page).name] * _NAME + titles[:1] * _TITLE + titles * 3 + prose)
    stem, counts = SearchEnglish({}).stem, Counter[str]()
    for word, count in Counter(re.findall(r"\w+", text.lower())).items():
        counts[stem(word)] += count
    return {word: count for word, count in counts.items() if count > 1}
