import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emohelp.lexical.tokens import ngrams, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No, NO... 'agent' 61c!", ["no", "no", "agent", "61c"]),
        ("I don’t, won´t, can't", ["i", "don't", "won't", "can't"]),
        ("Die Straße, übel", ["die", "strasse", "übel"]),
        ("Нет, СПАСИБО", ["нет", "спасибо"]),
        ("मुझे नहीं चाहिए।", ["मुझे", "नहीं", "चाहिए"]),
        ("چرا، چرا؟", ["چرا", "چرا"]),
        ("我不要iPhone。", ["我", "不", "要", "iphone"]),
        ("いやだコーヒー", list("いやだコーヒー")),
        ("ไม่ดี", ["ไ", "ม่", "ดี"]),
        ("정말 싫어요", ["정말", "싫어요"]),
        (" ?! ❤️ ", []),
    ],
)
def test_scripts(text, expected):
    assert tokenize(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("caf\u00e9", "cafe\u0301"),
        ("ＳＴＯＰ", "stop"),
        ("می\u200cروم", "میروم"),
        ("\u0643\u064a", "\u06a9\u06cc"),  # Arabic and Persian keyboards
        ("\u0646\u06c1", "\u0646\u0647"),  # Urdu and Persian heh
        ("\u0646\u0640\u0647", "\u0646\u0647"),
        ("۱۲", "12"),
        ("\u200fלא", "לא"),
    ],
)
def test_spellings_of_one_word_give_one_token(one, other):
    assert len(tokenize(one)) == 1
    assert tokenize(one) == tokenize(other)


def test_a_runaway_word_is_cut():
    assert tokenize("a" * 5000 + " b") == ["a" * 48, "b"]


@settings(deadline=None, derandomize=True, database=None)
@given(st.text(), st.text())
def test_tokens_hold_no_space_and_do_not_reach_across_one(first, second):
    tokens = tokenize(f"{first} {second}")
    assert tokens == tokenize(first) + tokenize(second)
    assert " ".join(tokens).split() == tokens


def test_ngrams_of_every_order():
    assert ngrams(["a", "b", "c"], 1) == ["a", "b", "c"]
    assert ngrams(["a", "b", "c"], 5) == ["a", "b", "c", "a b", "b c", "a b c"]
    assert ngrams([], 2) == []
