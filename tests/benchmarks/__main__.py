"""Run the benchmarks, and store each row for the book. ``make bench ARGS=predicting`` runs one group."""

import json
import os
import sys
import tempfile
from pathlib import Path

import pandas as pd

from emohelp.environment import data_dirs
from emohelp.errors import require_choice
from emohelp.study.plan import RESULTS
from tests.benchmarks import clock, peers, waits

GROUPS = {
    "extracting": ("peers", peers.extracting),
    "evaluating": ("peers", peers.evaluating),
    "predicting": ("peers", peers.predicting),
    "models": ("models", waits.models),
    "commands": ("waits", waits.commands),
    "growth": ("waits", waits.growth),
    "cores": ("waits", waits.cores),
    "book": ("waits", waits.book),
}


def main(wanted):
    # The timed runs get empty caches, and must still find the downloaded corpora.
    os.environ["EMOHELP_DATA"] = os.pathsep.join(map(str, data_dirs()))
    for name in wanted:
        require_choice("benchmark", name, GROUPS)
    stored = RESULTS / "benchmarks.json"
    for name in wanted or GROUPS:
        table, measure = GROUPS[name]
        with tempfile.TemporaryDirectory() as folder:
            rows = measure(Path(folder))
        print(
            f"\n{name}\n{pd.DataFrame(rows).T.to_string(float_format='{:.3g}'.format)}", flush=True
        )
        record = json.loads(stored.read_text()) | {"machine": clock.machine()}
        short = {
            row: {k: float(f"{v:.4g}") for k, v in cells.items()} for row, cells in rows.items()
        }
        record["tables"].setdefault(table, {}).update(short)
        stored.write_text(json.dumps(record, indent=1) + "\n")


main(sys.argv[1:])
