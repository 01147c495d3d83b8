"""``emohelp data``."""

from argparse import ArgumentParser


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="CORPUS")


def run(names: list[str]) -> None:
    from emohelp import corpora

    if not names:
        print(corpora.overview()[["name", "language", "present", "title"]].to_string(index=False))
    for name in names:
        print(f"{name}: verified in {corpora.fetch(name)}")
