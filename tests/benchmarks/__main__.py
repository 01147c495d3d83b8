"""Run the benchmarks. Each table is stored for the book; ``make bench ARGS=peers`` runs one."""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from emohelp import corpora
from emohelp.audio import files, speech
from emohelp.environment import data_dirs
from emohelp.errors import require_choice
from emohelp.study.plan import RESULTS
from tests.benchmarks import own, peers


def main(wanted, scratch):
    # The timed runs get empty caches, and must still find the downloaded corpora.
    os.environ["EMOHELP_DATA"] = os.pathsep.join(map(str, data_dirs()))
    paths = list(corpora.load("emodb").file)
    clips = [files.read(path) for path in paths]
    hour = np.resize(np.concatenate(clips), 3600 * 16000)
    inputs = {"1 s": [clips[0][:16000]], "EMO-DB": clips, "hour": speech.pieces(hour)}
    for name, samples in (("clip", clips[0][:16000]), ("hour", hour)):
        soundfile.write(scratch / f"{name}.wav", samples, 16000)
    sections = {
        "peers": lambda: (
            peers.signal_code(clips[::9]) | peers.commands(paths) | peers.encoder(clips[::60])
        ),
        "stages": lambda: own.stages(inputs),
        "systems": lambda: own.systems(scratch / "clip.wav", paths[1], scratch / "hour.wav"),
        "growth": lambda: own.growth(clips, scratch / "copies"),
        "study": lambda: own.study(scratch / "cache"),
    }
    for name in wanted:
        require_choice("benchmark", name, sections)
    stored = RESULTS / "benchmarks.json"
    record = json.loads(stored.read_text())
    record |= {"machine": own.machine(), "filterbank": own.filterbank(hour[:960_000])}
    print(record["machine"], record["filterbank"], sep="\n")
    for name in wanted or sections:
        record["tables"][name] = sections[name]()
        table = pd.DataFrame(record["tables"][name]).T
        print(f"\n{name}\n{table.to_string(float_format='{:.3g}'.format)}", flush=True)
        stored.write_text(json.dumps(record, indent=1) + "\n")


with tempfile.TemporaryDirectory() as folder:
    main(sys.argv[1:], Path(folder))
