"""Arguments that several commands share."""

from argparse import ArgumentParser
from pathlib import Path

from emohelp.errors import require_choice

DATA = "a corpus name (see 'emohelp data') or a manifest: a table with file, speaker and emotion"


def add_audio(parser: ArgumentParser) -> None:
    parser.add_argument("audio", nargs="+", metavar="AUDIO", help="files or folders")
    parser.add_argument("--channel", type=int, help="1 is left, 2 is right; default: the mix")


def add_training(parser: ArgumentParser, augment: str) -> None:
    parser.add_argument("--classes", metavar="A,B,...", help="'non-anger' pools all but anger")
    parser.add_argument("--target", metavar="COLUMN", help="regress on this numeric column")
    parser.add_argument("--augment", action="append", metavar="RECIPE", help=augment)
    parser.add_argument("--skip-bad", action="store_true", help="list unusable clips, and go on")


def check_output(path: str | None, kind: str) -> None:
    """Refuse, before any work, a ``picture`` or ``features`` file that cannot or must not be written."""
    from emohelp.report.export import check_replaceable

    suffixes = (".png", ".pdf", ".svg", ".jpg") if kind == "picture" else (".npz", ".csv")
    if path:
        require_choice(f"extension of {path}:", Path(path).suffix.lower(), suffixes)
        check_replaceable(path, kind)
