"""Our stages, systems and study, on small and large inputs."""

import os
import platform
import sys
from importlib.util import find_spec
from pathlib import Path

import numba
import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from emohelp.attention import syllables
from emohelp.attention.cochlea import auditory_spectrogram
from emohelp.attention.gist import Scene
from emohelp.audio import speech
from emohelp.prosody.descriptors import describe
from emohelp.prosody.statistics import vector_of
from emohelp.study.plan import chapters
from tests.benchmarks.clock import EMOHELP, ONE_CORE, launch, python, seconds

# Per sample and lane: 5 + 4 + 4 in the three sections, and 3 each for the notch, the saturation,
# the low-pass and the inhibition.
FILTERBANK_OPERATIONS = 25
TIMED_CALL = """
import sys, time, emohelp, emohelp.systems.{system}, emohelp.evaluation.protocol
{warm_up}
started = time.perf_counter()
{call}
print(time.perf_counter() - started)
"""


def stages(inputs):
    rows = {}
    for size, clips in inputs.items():
        for samples in clips:
            made = {}
            steps = {
                "trim": lambda made, samples=samples: speech.trim(samples)[0],
                "cochlea": lambda made: auditory_spectrogram(made["trim"], 16000),
                "feature maps": lambda made: Scene(np.sqrt(made["cochlea"])),
                "syllables": lambda made: syllables.shipped_detector().syllables(
                    made["feature maps"]
                ),
                "gist": lambda made: made["feature maps"].gist(made["syllables"].mean(axis=1)),
                "descriptors": lambda made: describe(made["trim"], 16000),
                "statistics": lambda made: vector_of(made["descriptors"]),
            }
            for name, step in steps.items():

                def work(name=name, step=step, made=made):
                    made[name] = step(made)

                row = rows.setdefault(name, {})
                row[size] = row.get(size, 0) + seconds(work, 4 if len(clips) == 1 else 1)
    return rows


def systems(clip, other_clip, hour):
    rows = {}
    for system in ["gist", "prosody", "compare", "light"] + ["encoder"] * bool(find_spec("torch")):

        def function(call, path, system=system):
            warm_up = f"emohelp.extract_features({str(other_clip)!r}, system={system!r})"
            code = TIMED_CALL.format(system=system, warm_up=warm_up, call=call)
            return float(python(code, path, **{} if "evaluate" in call else ONE_CORE).output)

        extract = f"emohelp.extract_features(sys.argv[1], system={system!r})"
        features = [EMOHELP, "features", "--system", system, "--out", "f.npz"]
        rows[system] = {
            "1 s, function": function(extract, clip),
            "1 s, command": launch(*features, clip, **ONE_CORE).seconds,
            "EMO-DB, function": function(f"emohelp.evaluate('emodb', system={system!r})", clip),
        }
        if system != "encoder":  # an hour would take it minutes
            rows[system] |= {
                "EMO-DB, command": launch(EMOHELP, "evaluate", "emodb", "--system", system).seconds,
                "hour, command": launch(*features, hour, **ONE_CORE).seconds,
            }
    for system in ("salience", "fusion"):
        arguments = "evaluate", "emodb", "--system", system, "--classes", "anger,non-anger"
        rows[system] = {"EMO-DB, command": launch(EMOHELP, *arguments).seconds}
    return rows


def growth(clips, folder):
    """Copies at ten gains, since the cache would know identical audio again."""
    for copy in range(10):
        (folder / str(copy)).mkdir(parents=True)
        for number, samples in enumerate(clips):
            soundfile.write(
                folder / str(copy) / f"{number}.wav", samples * (0.9 - copy / 20), 16000
            )
    runs = {
        f"{len(clips)} files, one core": (folder / "0", ONE_CORE),
        f"{10 * len(clips)} files, one core": (folder, ONE_CORE),
        f"{10 * len(clips)} files, two cores": (folder, {"EMOHELP_JOBS": "2"}),
    }
    features = EMOHELP, "features", "--out", "f.npz"
    timed = {name: launch(*features, path, **cores) for name, (path, cores) in runs.items()}
    return {name: {"seconds": run.seconds, "peak GB": run.gigabytes} for name, run in timed.items()}


def study(cache):
    options = {"cache": cache, "EMOHELP_WITHOUT": "encoder"}
    book = EMOHELP, "book", "--out", "book"
    papermill = sys.executable, "-m", "papermill", "--no-progress-bar", "--log-level", "ERROR"
    monolingual = *papermill, chapters()["monolingual"].source, "out.ipynb"
    runs = {
        "the whole book, empty cache": book,
        "the whole book, again": book,
        "one notebook (monolingual), again": monolingual,
        "the same with a new hidden size": (*monolingual, "-p", "hidden_sizes", "48"),
    }
    timed = {name: launch(*command, **options) for name, command in runs.items()}
    return {name: {"seconds": run.seconds, "peak GB": run.gigabytes} for name, run in timed.items()}


@numba.njit(fastmath=True)
def _multiply_add(steps):
    """A recurrence that the compiler cannot fold, in chains that do not wait for each other."""
    values = np.linspace(0, 1, 4096).astype(np.float32)
    for _ in range(steps):
        for k in range(4096):
            x = values[k]
            for _ in range(8):
                x = x * x - np.float32(0.5)
            values[k] = x
    return values


def filterbank(samples):
    _multiply_add(1)
    with threadpool_limits(1):
        spent = seconds(lambda: auditory_spectrogram(samples, 16000))
    return {
        "operations": FILTERBANK_OPERATIONS,
        "gflops": FILTERBANK_OPERATIONS * 144 * len(samples) / spent / 1e9,
        "peak": 2 * 8 * 4096 * 20000 / seconds(lambda: _multiply_add(20000)) / 1e9,
    }


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), "")
    vectors = " with AVX-512" * any("avx512f" in line for line in lines)
    processor = f"{os.cpu_count()} cores of {model or platform.processor()}{vectors}"
    return f"{processor}, Python {platform.python_version()}"
