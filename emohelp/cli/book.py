"""``emohelp book``."""

from argparse import ArgumentParser
from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="write there, and leave the study alone")
    parser.add_argument("--only", metavar="NOTEBOOK", help="re-execute one chapter")
    parser.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="change a parameter in every chapter that has it",
    )
    parser.add_argument("--strict", action="store_true", help="fail if anything cannot be re-run")
    parser.add_argument("--demo", action="store_true", help="use synthetic speech; needs no data")


def run(parameters: list[list[str]], **options: Any) -> None:
    from emohelp.publishing import build_book

    print(f"The book is at {build_book(parameters=dict(parameters), **options)}")
