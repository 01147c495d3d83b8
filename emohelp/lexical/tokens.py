"""Split a transcript in any script into words and n-grams."""

import unicodedata
from collections.abc import Sequence

import regex

# An array of strings is as wide as its longest, so one runaway token would inflate a vocabulary.
LONGEST_WORD = 48

# Characters that differ with the keyboard, while the word stays the same.
_VARIANTS = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u02bc`", "'"),
        **dict.fromkeys("\u064a\u0649", "\u06cc"),  # Arabic yeh and alef maksura: Persian yeh
        "\u0643": "\u06a9",  # Arabic kaf: keheh
        **dict.fromkeys("\u06c1\u06c0\u06c2\u0629\u06c3", "\u0647"),  # Urdu heh, teh marbuta: heh
        **dict.fromkeys("\u0623\u0625", "\u0627"),  # alef with hamza: alef
        "\u0640": "",  # tatweel only stretches a line
        "\u200b": " ",  # zero-width space
        **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    }
)
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_CHARACTER = rf"[[\p{{L}}\p{{N}}]&&{_UNSPACED}]\p{{M}}*"
_LETTERS = rf"(?:[[\p{{L}}\p{{N}}]--{_UNSPACED}]\p{{M}}*)+"
_TOKEN = regex.compile(rf"{_CHARACTER}|{_LETTERS}(?:'{_LETTERS})*", regex.VERSION1)


def tokenize(text: str) -> list[str]:
    """The words of a text, in NFKC and case-folded, without punctuation.

    A word keeps its combining marks and inner apostrophes, and at most 48 characters. Invisible
    characters are dropped, so a Persian or Urdu word is the same with and without its zero-width
    non-joiner, and the Arabic, Persian and Urdu forms of a letter are merged. In scripts without
    spaces (Chinese, Japanese, Thai, Lao, Khmer, Burmese) each character is a token; n-grams then
    stand in for words.

    >>> tokenize("I DON’T want that!")
    ['i', "don't", 'want', 'that']
    """
    # NFKC would turn an acute accent typed as an apostrophe into a space and a combining mark.
    text = unicodedata.normalize("NFKC", text.replace("\u00b4", "'"))
    text = _INVISIBLE.sub("", text.casefold().translate(_VARIANTS))
    return [word[:LONGEST_WORD] for word in _TOKEN.findall(unicodedata.normalize("NFKC", text))]


def ngrams(tokens: Sequence[str], order: int) -> list[str]:
    """Every run of 1 to ``order`` tokens, joined by spaces, the shorter runs first.

    >>> ngrams(["not", "at", "all"], 2)
    ['not', 'at', 'all', 'not at', 'at all']
    """
    return [
        " ".join(tokens[first : first + size])
        for size in range(1, min(order, len(tokens)) + 1)
        for first in range(len(tokens) - size + 1)
    ]
