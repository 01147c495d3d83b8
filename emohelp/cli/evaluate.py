"""``emohelp evaluate``."""

import json
from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

import emohelp
from emohelp.cli import options as shared
from emohelp.errors import InputError
from emohelp.systems import SYSTEMS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=shared.DATA)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--system", metavar="A,B,...", help=f"of {', '.join(SYSTEMS)}; default: light"
    )
    what.add_argument("--model", help="score light, standard, large or a model file as it is")
    shared.add_training(parser, "add distorted copies to the training folds")
    add("--through", default="", metavar="RECIPE", help="distort the test folds")
    add("--test", metavar="DATA", help="test on this instead")
    add("--folds", type=int, help="default: one a speaker, or 10 past 30 speakers")
    add("--apart", metavar="COLUMN", help="keep its values apart too, such as sentence")
    add("--split", metavar="COLUMN", help="follow its train and test, or its fold numbers")
    add(
        "--adapt",
        choices=("none", "corpus", "speaker"),
        default="none",
        help="standardise each on its own unlabelled audio, the test's too",
    )
    add("--by", metavar="COLUMN", help="also give the scores for each of its values")
    add("--json", dest="as_json", action="store_true", help="print one object")
    add("--predictions", metavar="FILE", help="save each clip's answer as CSV")
    add("--report", metavar="DIR", help="write a page about the data and the results")
    add("--figure", metavar="FILE", help="save the confusion matrix")


def run(as_json: bool, figure: str | None, augment: list[str] | None, **options: Any) -> None:
    from emohelp.report import text

    shared.check_output(figure, "picture")
    if figure and options["target"]:
        raise InputError("ratings have no confusion matrix; --report draws them")
    result = emohelp.evaluate(augment=augment or (), **options)
    by = options["by"]
    print(json.dumps(result.summary(by=by)) if as_json else text.report(result, by=by))
    if figure:
        from emohelp.report import export, figures

        name = options["system"] or options["model"] or "light"
        drawn = figures.confusions(result if isinstance(result, Mapping) else {name: result})
        export.write_picture(drawn, figure)
