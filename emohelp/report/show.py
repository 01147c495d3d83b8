"""What a notebook puts on the page. Text is escaped, so labels and file names stay text.

Output with ``fitted=True`` depends on training, and varies a little between processors. nbval
passes over it, and :meth:`emohelp.study.run.Run.finish` checks the scores behind it instead.
"""

import base64
import io
import re
from html import escape

import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image


def say(text: str, *, lead: str = "", fitted: bool = True) -> None:
    """Paragraphs, parted by blank lines, after a bold ``lead``. `Backticks` set words as code."""
    parts = [_inline(part) for part in text.strip().split("\n\n")]
    parts[0] = f"<strong>{escape(lead)}</strong> " * bool(lead) + parts[0]
    _html("".join(f"<p>{part}</p>" for part in parts), fitted)


def table(frame: pd.DataFrame, caption: str, *, fitted: bool = True) -> None:
    """A table under its caption. Floats get one decimal."""
    body = frame.to_html(border=0, na_rep="", float_format="{:.1f}".format)
    body = re.sub(r">\s+<", "><", body).replace(' style="text-align: right;"', "")
    # A number stays on one line, but a sentence must wrap.
    body = re.sub(r"<(t[dh])\b(?=[^>]*>[^<]{24})", r'<\1 class="prose"', body)
    _html(f'{_caption(caption)}<div class="scrolls" tabindex="0">{body}</div>', fitted)


def figure(drawn: Figure, caption: str, alt: str) -> None:
    """A figure over its caption. ``alt`` describes it to those who cannot see it."""
    full, small = io.BytesIO(), io.BytesIO()
    drawn.savefig(full, dpi=170, pil_kwargs={"compress_level": 0})
    # 256 colours keep the committed notebooks small.
    Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "png")
    image = {"image/png": base64.b64encode(small.getvalue()).decode()}
    display(image, metadata={"alt": alt}, raw=True)
    _html(_caption(caption), fitted=False)


def audio(utterance: pd.Series, caption: str) -> None:
    """A place for a player, which the book's build fills from the local corpus."""
    where = f'data-corpus="{escape(utterance.corpus)}" data-id="{escape(utterance.id)}"'
    _html(f'<p class="player" {where}>{_inline(caption)}</p>', fitted=False)


def _caption(text: str) -> str:
    return f'<p class="caption-line">{_inline(text)}</p>'


def _inline(text: str) -> str:
    words = " ".join(text.split()).replace(" %", "\N{NO-BREAK SPACE}%")
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words, quote=False))


def _html(content: str, fitted: bool) -> None:
    marked = f"<!--fitted-->{content}<!--/fitted-->" if fitted else content
    display({"text/html": marked}, raw=True)
