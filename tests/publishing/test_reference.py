"""The reference gives each name's types, what it returns, and an example. Those run as doctests."""

import inspect
import re
from pkgutil import resolve_name

import pytest

import emohelp
from emohelp.environment import BUNDLE

PAGE = (BUNDLE / "book/manual/api.md").read_text("utf-8")
NAMES = re.findall(r"^\.\. auto(?:function|class):: (\S+)", PAGE, re.MULTILINE)


def test_every_name_of_the_package_is_there():
    assert [name for name in emohelp.__all__ if f":: emohelp.{name}" not in PAGE] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_name_has_its_parameters_its_result_and_an_example(name):
    thing = resolve_name(name)
    text, signature = inspect.cleandoc(thing.__doc__), inspect.signature(thing)
    described = " ".join(re.findall(r"^([\w*, ]+?)(?: : .*)?$", text, re.MULTILINE))
    assert set(signature.parameters) - set(re.findall(r"\w+", described)) == set()
    if not inspect.isclass(thing) and signature.return_annotation not in (None, "None"):
        assert "\nReturns\n" in text
    assert ">>> " in text
