"""``python -m emohelp``."""

from emohelp.cli import program

raise SystemExit(program())
