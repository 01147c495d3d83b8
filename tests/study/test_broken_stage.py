"""The notebooks' check passes on sound code, and fails when any one stage is broken."""

import os
import shutil
import subprocess
import sys
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

import emohelp
from emohelp.environment import BUNDLE
from emohelp.learning.ranking import gain_ratio
from emohelp.prosody.statistics import feature_groups
from emohelp.study.differences import differences
from emohelp.study.results import Results, as_stored

SETTINGS = {"gist": {"hidden": (8, 16), "landmarks": "detected"}}


def upper_half_lost(image):
    return image * (np.arange(image.shape[-1]) < image.shape[-1] // 2)


# The system, the function that is broken, what then happens to its output, and who must complain.
FAULTS = {
    "speech": ("light", "audio.speech:cut", lambda samples: samples[: len(samples) // 2], ""),
    "cochlea": ("gist", "attention.cochlea:_listen", upper_half_lost, ""),
    "feature maps": ("gist", "attention.maps:respond", upper_half_lost, ""),
    "syllables": ("gist", "attention.syllables:between", lambda spans: spans[:1], ""),
    "gist": ("gist", "attention.gist:grid_means", lambda grid: grid**3, ""),
    "PCA": (
        "gist",
        "systems.gist:principal_components",
        lambda pca: pca._replace(axes=pca.axes[:, :2]),
        "",
    ),
    "one hidden size": (
        "gist",
        "systems.gist:GistNetwork.variants",
        lambda found: found | {"M=8 seed=0": found["M=8 seed=0"][:, ::-1]},
        "M=8 seed=0",
    ),
    "network": ("gist", "learning.network:Network.predict_proba", lambda p: np.sqrt(p), "p_"),
    "pitch": ("prosody", "prosody.pitch:semitones", np.zeros_like, ""),
    "statistics": ("prosody", "prosody.statistics:vector_of", upper_half_lost, ""),
    "ranking": ("prosody", "learning.svm:gain_ratio", np.negative, ""),
    "probabilities": (
        "light",
        "learning.classifier:fit_sharpness",
        lambda factor: factor / 3,
        "p_",
    ),
    "voice": ("fusion", "learning.svm:LinearSvm.scores", np.negative, "voice"),
    "words": ("fusion", "lexical.salience:EmotionalSalience.transform", np.negative, "words"),
}


@pytest.fixture(scope="module")
def clips(corpus):
    """Four speakers, with words that tell the class two times in three."""
    table = corpus("emodb", "anger,happiness,neutral")
    table = table[table.speaker.isin(table.speaker.unique()[:4])]
    table = table.groupby(["speaker", "emotion"]).head(4)
    return table.assign(text=table.emotion.where(np.arange(len(table)) % 3 > 0, "well"))


@pytest.fixture(scope="module")
def measure(clips, tmp_path_factory):
    def measure(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("EMOHELP_CACHE", str(tmp_path_factory.mktemp("empty")))
            patch.setenv("EMOHELP_JOBS", "1")
            system = emohelp.make_system(name, **SETTINGS.get(name, {}))
            result = emohelp.evaluate(clips, system=system, folds=2)
            tables = {}
            if name == "prosody":  # as the chapter on ranking keeps it
                ratios = pd.Series(gain_ratio(system.features.transform(clips), clips.emotion))
                tables["groups"] = ratios.groupby(np.array(feature_groups())).agg(["median", "max"])
        return Results(name, {}, evaluations={name: as_stored(result)}, tables=tables)

    return measure


@pytest.fixture(scope="module")
def sound(measure):
    return {name: measure(name) for name in {fault[0] for fault in FAULTS.values()}}


def test_sound_code_passes(measure, sound):
    assert [line for name, old in sound.items() for line in differences(measure(name), old)] == []


@pytest.mark.parametrize("stage", FAULTS)
def test_a_broken_stage_is_noticed(stage, measure, sound, monkeypatch):
    system, where, spoil, column = FAULTS[stage]
    function = resolve_name(f"emohelp.{where}")
    monkeypatch.setattr(
        f"emohelp.{where}".replace(":", "."), lambda *a, **k: spoil(function(*a, **k))
    )
    assert any(f"| {column}" in line for line in differences(measure(system), sound[system]))


def test_nbval_turns_red_although_the_users_cache_is_warm(corpus, tmp_path):
    corpus("emodb")
    for folder in ("emohelp", "notebooks", "book", "data_manifests"):
        shutil.copytree(BUNDLE / folder, tmp_path / folder)
    variables = os.environ | {"PYTHONPATH": str(tmp_path), "EMOHELP_CACHE": str(tmp_path / "warm")}
    variables.pop("PYTEST_XDIST_WORKER_COUNT", None)

    def python(*words):
        command = [sys.executable, *words]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    def nbval():
        options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with=notebooks/sanitize.cfg"]
        return python("-m", "pytest", *options, "notebooks/07-network.ipynb")

    store = python(
        "-c",
        "from pathlib import Path; from emohelp.publishing import destination, execution; "
        "work = Path.cwd() / 'work'; execution.execute({'network': {}}, work); "
        "destination.update_study(work)",
    )
    assert store.returncode == 0 and any((tmp_path / "warm").rglob("*.np?")), store.stderr
    green = nbval()
    assert green.returncode == 0, green.stdout
    # The extractor's version stays as it was, so the warm cache would answer for it.
    source = tmp_path / "emohelp/systems/gist.py"
    source.write_text(source.read_text("utf-8").replace("np.sqrt(gist)", "gist**2"), "utf-8")
    red = nbval()
    assert red.returncode == 1 and "results differ from the stored ones" in red.stdout
