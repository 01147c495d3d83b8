"""``emohelp train``."""

import sys
from argparse import ArgumentParser
from typing import Any

import emohelp
from emohelp.cli import options as shared
from emohelp.systems import SYSTEMS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help=shared.DATA)
    parser.add_argument("--out", required=True, metavar="MODEL")
    parser.add_argument("--system", choices=SYSTEMS, default="light", help="default: light")
    shared.add_training(parser, "a distorted copy to add, or 'none'; default: two varied ones")


def run(out: str, target: str | None, **options: Any) -> None:
    from emohelp.environment import is_demo
    from emohelp.models.files import check_destination

    check_destination(out)
    model = emohelp.train(target=target or "emotion", **options)
    emohelp.save(model, out)
    if model.skipped_:
        print(f"Skipped {len(model.skipped_)}:", *model.skipped_, sep="\n  ", file=sys.stderr)
    learned = target or ", ".join(model.classes_)
    source = ", from synthetic speech," if is_demo() and model.corpora_ else ""
    print(f"Saved a {model.name} model of {learned}{source} to {out}")
