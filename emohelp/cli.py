"""The command line's arguments. What each command does is in :mod:`emohelp.commands`."""

import argparse
import gc
import sys
from collections.abc import Sequence

from emohelp import commands
from emohelp.errors import InputError
from emohelp.systems import SYSTEMS

_DATA = "a corpus name (see 'emohelp data') or a manifest: CSV with file, speaker and emotion"


def program() -> int:
    """:func:`main` for a process of its own."""
    # Imports make a million objects and no garbage. Searching them costs a fifth of a short run.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 for bad input, and 2 for a wrong command line."""
    options = vars(parser().parse_args(arguments))
    try:
        getattr(commands, options.pop("command"))(**options)
    except BrokenPipeError:
        return 141
    except (InputError, OSError) as error:
        print(f"emohelp: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("emohelp: interrupted; the next run resumes from the cache", file=sys.stderr)
        return 130
    return 0


def parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    top = argparse.ArgumentParser(prog="emohelp", description="Emotion in speech.")
    add = top.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser

    book = add("book", help="re-execute the study and build the HTML book")
    book.add_argument("--out", metavar="DIR", help="write there, and leave the study alone")
    book.add_argument("--only", metavar="NOTEBOOK", help="re-execute one chapter")
    book.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="change a parameter in every chapter that has it",
    )
    book.add_argument("--strict", action="store_true", help="fail if anything cannot be re-run")
    book.add_argument("--demo", action="store_true", help="use synthetic speech; needs no data")

    data = add("data", help="list the corpora, or download and verify some")
    data.add_argument("names", nargs="*", metavar="CORPUS")

    evaluate = add("evaluate", help="score a system on speakers that it has not heard")
    evaluate.add_argument("data", metavar="DATA", help=_DATA)
    evaluate.add_argument("--test", metavar="DATA", help="test on this instead")
    evaluate.add_argument(
        "--folds", type=int, help="default: one a speaker, or 10 past 30 speakers"
    )
    evaluate.add_argument(
        "--adapt",
        choices=("none", "corpus", "speaker"),
        default="none",
        help="standardise each on its own unlabelled audio, the test's too",
    )
    evaluate.add_argument("--json", dest="as_json", action="store_true", help="print one object")
    evaluate.add_argument("--figure", metavar="FILE", help="save the confusion matrix")

    train = add("train", help="train a system and save the model")
    train.add_argument("data", nargs="+", metavar="DATA", help=_DATA)
    train.add_argument("--out", required=True, metavar="MODEL")
    train.add_argument(
        "--augment",
        action="append",
        default=[],
        metavar="RECIPE",
        help="add distorted copies, such as 'telephone' or 'noise=20'",
    )

    predict = add("predict", help="print each recording's emotion as CSV")
    predict.add_argument("--model", help="default: the shipped light model")
    predict.add_argument("--timeline", action="store_true", help="a row for each stretch of speech")
    predict.add_argument("--plot", metavar="FILE", help="save a picture; implies --timeline")

    features = add("features", help="write each recording's features")
    features.add_argument("--out", required=True, metavar="FILE", help=".npz or .csv")

    for command in (predict, features):
        command.add_argument("audio", nargs="+", metavar="AUDIO", help="files or folders")
        command.add_argument("--channel", type=int, help="1 is left, 2 is right; default: the mix")
    for command in (evaluate, train, features):
        command.add_argument("--system", choices=SYSTEMS, default="light", help="default: light")
    for command in (evaluate, train):
        command.add_argument("--classes", metavar="A,B,...", help="'non-anger' pools all but anger")
    return top
