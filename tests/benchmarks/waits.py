"""What people wait for, on small and large inputs."""

import numpy as np
import pandas as pd
import soundfile

from emohelp import calls, corpora
from emohelp.audio import files
from emohelp.pretrained import w2vbert, whisper
from tests.benchmarks.clock import EMOHELP, ONE_CORE, launch, python

# It prints the seconds from file to answer, once the model is loaded.
PREDICTION = """
import sys, time, emohelp
emohelp.predict(sys.argv[2], model=sys.argv[1])
started = time.perf_counter()
emohelp.predict(sys.argv[3:], model=sys.argv[1])
print(time.perf_counter() - started)
"""
GENERATED = """
import sys, numpy as np, pandas as pd, emohelp
system, rows = emohelp.make_system(sys.argv[1]), np.arange(50_000)
width, random = len(system.features.get_feature_names_out()), np.random.default_rng(0)
type(system.features).attempt = lambda _, table: [
    random.standard_normal(width, np.float32) + np.float32(0.03 * (row % 4)) for row in rows]
table = pd.DataFrame({"speaker": rows // 500, "emotion": np.array([*"abcd"])[rows % 4], "text": rows})
emohelp.evaluate(table, system=system)
"""


def cells(run):
    return {"seconds": run.seconds, "peak GB": run.gigabytes}


def models(_):
    paths = list(corpora.load("nemo").file)
    rows = {}
    for name, step, encoder in (
        ("light", 1, None),
        ("standard", 2, whisper),
        ("large", 10, w2vbert),
    ):
        spent = float(python(PREDICTION, name, paths[1], *paths[::step], **ONE_CORE).output)
        rows[name] = {
            "times real time": sum(map(files.duration, paths[::step])) / spent,
            "download MB": encoder.ENCODER.megabytes if encoder else 0,
        }
    return rows


def copies(count, folder):
    """A manifest of CREMA-D's clips, repeated in fresh noise so that the cache knows none."""
    table, random = corpora.load("cremad"), np.random.default_rng(0)
    table = table.sample(frac=1, random_state=0).iloc[np.arange(count) % len(table)]
    rows = []
    for number, row in enumerate(table.itertuples()):
        samples = files.read(row.file)
        path = folder / f"{count}" / row.emotion / f"{number}-{row.speaker[-4:]}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, 0.9 * samples + random.normal(0, 1e-4, len(samples)), 16000)
        rows.append({"file": path, "speaker": row.speaker, "emotion": row.emotion})
    pd.DataFrame(rows).to_csv(folder / f"{count}.csv")
    return folder / f"{count}.csv"


def growth(scratch):
    rows = {}
    for count in (800, 8000):
        manifest = copies(count, scratch)
        for system in ("light", "prosody"):
            run = launch(EMOHELP, "evaluate", manifest, "--system", system, "--skip-bad")
            rows[f"evaluate {system}, {count} clips"] = cells(run)
    for system in ("light", "prosody"):
        rows[f"evaluate {system}, 50,000 generated vectors"] = cells(python(GENERATED, system))
    return rows


def cores(scratch):
    copies(2000, scratch)
    predict = EMOHELP, "predict", scratch / "2000"
    return {
        f"predict 2000 clips, {name}": cells(launch(*predict, EMOHELP_JOBS=count, check=False))
        for name, count in (("one core", "1"), ("two cores", "2"))
    }


def commands(scratch):
    manifest = copies(2500, scratch)
    made = calls.simulate("ravdess", scratch / "calls", each=4)
    hour = made.file[made.file.map(files.duration).cumsum().shift(fill_value=0) < 3600]
    minutes = sum(map(files.duration, hour)) / 60
    pattern = "--pattern", "{emotion}/{}-{speaker}.wav"
    both = "--system", "light,prosody", "--skip-bad"
    runs = {
        "manifest of 2500 clips": ("manifest", scratch / "2500", *pattern, "--out", "m.csv"),
        "two systems and a report, 2500 clips": ("evaluate", manifest, *both, "--report", "r"),
        "train on EMO-DB, with copies": ("train", "emodb", "--out", "m.npz"),
        "calls, one call": ("calls", hour.iloc[0], "--channel", made.channel[0]),
        f"calls, {minutes:.0f} simulated minutes, with a report": ("calls", *hour, "--report", "r"),
    }
    return {name: cells(launch(EMOHELP, *command)) for name, command in runs.items()}


def book(scratch):
    run = launch(EMOHELP, "book", "--out", scratch / "book", EMOHELP_WITHOUT="encoder")
    return {"the whole book but `large`, empty cache": cells(run)}
