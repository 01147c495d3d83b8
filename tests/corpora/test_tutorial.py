"""The tutorial's commands, as printed, on synthetic recordings named as it shows."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd

from emohelp.environment import BUNDLE

PAGE = (BUNDLE / "book" / "manual" / "your-corpus.md").read_text(encoding="utf-8")
FOLDERS = {"anger": ("01Angry", 3), "sadness": ("02Sad", 1), "neutral": ("03Neutral", 2)}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_a_folder_becomes_a_results_section(synthetic, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for row in synthetic.itertuples():
        folder, intensity = FOLDERS[row.emotion]
        name = f"s{row.id[-1]}-{intensity}-{row.sex[0]}-{row.speaker[-2:]}.wav"
        Path("clips", folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(row.file, Path("clips", folder, name))

    printed = []
    for block in blocks("bash"):
        status, out, err = command(*shlex.split(block.replace("\\\n", ""))[1:])
        assert status == 0, err
        printed.append(out)
    made, compared, apart, _, rated = printed
    assert "speaker, 4 values" in made
    assert "light" in compared and "prosody" in compared
    assert "sentence" in apart and "female" in apart
    assert re.search("CCC|oncordance", rated)

    predictions = pd.read_csv("predictions.csv")
    assert len(predictions) == 2 * len(synthetic)
    assert {"file", "fold", "p_anger", "sentence", "intensity"} <= set(predictions)
    assert (predictions.groupby("speaker")["fold"].nunique() == 1).all()
    assert {".html", ".csv", ".tex"} <= {path.suffix for path in Path("results").iterdir()}

    names = {}
    exec(blocks("py")[0], names)
    assert len(names["comparison"].differences()) == 1
