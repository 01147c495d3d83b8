"""``emohelp manifest``."""

from argparse import ArgumentParser

import emohelp


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="of recordings, and of any Praat, ELAN or Audacity labels")
    add(
        "--pattern",
        help="such as '{emotion}/{}-{speaker}.wav': {name} is a column, {} is passed over, "
        "and {name:2} is two characters",
    )
    add(
        "--rename",
        action="append",
        metavar="OLD=NEW,...",
        help="new names for emotions; sex:1=male for another column",
    )
    add("--tier", metavar="A,B,...", help="the tiers of a label file that hold the emotions")
    add("--out", required=True, metavar="FILE", help="the CSV file to write")


def run(
    folder: str, pattern: str | None, rename: list[str] | None, tier: str | None, out: str
) -> None:
    renames = ",".join(rename or ())
    table = emohelp.manifest(folder, pattern=pattern, rename=renames, tier=tier, out=out)
    print(f"Wrote {len(table)} rows to {out}")
    # A pattern that cuts the names in the wrong place shows in these.
    for name in table.columns.drop(["file", "start", "end", "text"], errors="ignore"):
        values = sorted(table[name].unique())
        print(
            f"  {name}, {len(values)} values: {', '.join(values[:8])}{', ...' * (len(values) > 8)}"
        )
