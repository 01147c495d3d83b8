"""An output may move only with its stated version, since the cache and model files trust that.

After raising a version, record the new output: python -m tests.features.test_golden
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
import soundfile

from emohelp import corpora, make_system
from emohelp.audio import distortions, files, speech
from emohelp.features.clips import Piece

RECORD = Path(__file__).with_name("golden.json")
STEPS = "noise=9 pink=9 brown=9 room=0.3 equaliser=6 clip=6 excerpt=1 telephone everyday varied=3"
# The 8-bit encoder rounds differently on another processor.
TOLERANCES = {"standard": 0.03}
NAMES = ["files", "speech", "distortions", "gist", "prosody", "light", "compare", "standard"]


def output(name, paths):
    """The stated version, and the output as 40 sums with fixed signs."""
    samples = files.read(paths[0])
    if name == "files":
        with tempfile.TemporaryDirectory() as folder:
            soundfile.write(path := Path(folder, "a.wav"), np.c_[samples, samples[::-1]], 22050)
            version, values = files.VERSION, files.read(path, start=0.25)
    elif name == "speech":
        version, values = speech.VERSION, [speech.trim(files.read(p))[0].size for p in paths[::20]]
    elif name == "distortions":
        steady = np.sin(np.arange(32000) ** 1.1 / 9).round(3).astype(np.float32)
        each = [distortions.distort(steady, step) for step in STEPS.split()]
        version, values = distortions.VERSION, np.concatenate(each)
    else:
        extractor = make_system(name).features
        version, values = extractor.version, np.arcsinh(extractor.describe(Piece(samples / 2)))
    values = np.ravel(values).astype(float)
    values = values - values.mean()
    signs = np.random.RandomState(0).choice([-1, 1], (40, len(values)))  # this stream never changes
    return version, signs @ values


@pytest.mark.parametrize("name", NAMES)
def test_the_output_is_that_of_its_version(name, emodb_files, request):
    if name == "standard":
        request.getfixturevalue("standard")
    if name == "compare":
        pytest.importorskip("opensmile")
    version, sums = output(name, emodb_files)
    recorded = json.loads(RECORD.read_text())[name]
    assert str(version) in recorded, "a new version: record its output"
    expected = np.array(recorded[str(version)])
    moved = np.linalg.norm(sums - expected) / np.linalg.norm(expected)
    assert moved < TOLERANCES.get(name, 0.003), "the output has moved: raise its version"


if __name__ == "__main__":
    record = json.loads(RECORD.read_text())
    for each in NAMES:
        number, found = output(each, sorted(map(Path, corpora.load("emodb").file)))
        if str(number) not in record.get(each, {}):  # a recorded version is never rewritten
            record[each] = {number: [float(f"{value:.5g}") for value in found]}
    lines = (f' "{each}": {json.dumps(record[each])}' for each in NAMES)
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
