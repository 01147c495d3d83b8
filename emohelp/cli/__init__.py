"""The command line. Each command is a module with ``add_arguments(parser)`` and ``run(**options)``."""

import argparse
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from emohelp.errors import InputError

COMMANDS = {
    "predict": "print each recording's emotion as CSV",
    "manifest": "make a table of the recordings in a folder",
    "calls": "rank a folder of calls by the caller's anger",
    "evaluate": "score systems on speakers that they have not heard",
    "train": "train a system and save the model",
    "features": "write each recording's features",
    "data": "list the corpora, or download and verify some",
    "cache": "show or clear what was kept of recordings",
    "book": "re-execute the study and build the HTML book",
}


def program() -> int:
    """:func:`main` for a process of its own."""
    # Imports make a million objects and no garbage. Searching them costs a fifth of a short run.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or pipe gets UTF-8, with a file name's own bytes. A terminal shows what it can.
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="backslashreplace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 for bad input, and 2 for a wrong command line."""
    options = vars(parser().parse_args(arguments))
    try:
        options.pop("run")(**options)
    except BrokenPipeError:
        return 141
    except (InputError, OSError) as error:
        print(f"emohelp: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("emohelp: interrupted", file=sys.stderr)
        return 130
    return 0


def parser() -> argparse.ArgumentParser:
    """The parser of all commands."""
    top = argparse.ArgumentParser(prog="emohelp", description="Emotion in speech.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return top
