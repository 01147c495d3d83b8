"""``emohelp calls``."""

import sys
from argparse import ArgumentParser
from typing import TYPE_CHECKING, cast

from emohelp.errors import BatchError

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "This picks calls to listen to. It is not for judging callers or staff."
    add = parser.add_argument
    add("audio", nargs="+", metavar="AUDIO", help="files or folders; a file is one call")
    add("--channel", type=int, help="the caller's: 1 is left, 2 is right; default: found")
    add("--model", help="light, standard, large or a model file; default: standard")
    add("--labels", metavar="FILE", help="a table of file and angry (yes or no), for some calls")
    add("--false-alarms", type=rate, metavar="RATE", help="flag calls at this rate; default: 0.05")
    add("--report", metavar="DIR", help="write a page that plays the top calls' moments")


def rate(text: str) -> float:
    """A share, as 0.05 or 5%."""
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def run(
    audio: list[str],
    channel: int | None,
    model: str | None,
    labels: str | None,
    false_alarms: float | None,
    report: str | None,
) -> None:
    from emohelp.calls import rank

    try:
        table = rank(
            audio,
            channel=channel,
            model=model,
            labels=labels,
            false_alarms=false_alarms,
            report=report,
        )
    except BatchError as error:
        if error.results is not None:
            _print(error.results)
        raise
    _print(table)


def _print(table: "pd.DataFrame") -> None:
    from emohelp.calls.threshold import Threshold, describe
    from emohelp.report.export import write_csv

    write_csv(table, sys.stdout)
    if table.attrs:
        print(*describe(cast(Threshold, table.attrs)), sep="\n", file=sys.stderr)
