"""``emohelp features``."""

from argparse import ArgumentParser
from typing import Any

import emohelp
from emohelp.cli import options as shared
from emohelp.errors import BatchError
from emohelp.systems import SYSTEMS


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_audio(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help=".npz or .csv")
    parser.add_argument("--system", choices=SYSTEMS, default="light", help="default: light")


def run(out: str, **options: Any) -> None:
    from emohelp.report.export import write_features

    shared.check_output(out, "features")
    try:
        write_features(emohelp.extract_features(**options), out)
    except BatchError as error:  # the good recordings' features are kept
        if error.results is not None and len(error.results):
            write_features(error.results, out)
        raise
