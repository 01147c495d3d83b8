"""The package in a clean environment, away from the checkout and from any corpus."""

import json
import os
import shutil
import subprocess
import sys
import venv
from urllib.parse import quote

import pytest

from emohelp.environment import BUNDLE


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("elsewhere") / "Jörg"
    venv.create(home / "env", symlinks=True)
    return home


@pytest.fixture(scope="module")
def run(home):
    variables = os.environ | {
        "EMOHELP_DATA": "",
        "EMOHELP_CACHE": str(home / "cache"),
        "EMOHELP_WITHOUT": "",
        "PYTHONPATH": "",
    }

    def run(*command, status=0):
        done = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def pip(run, home):
    return lambda *words: run(sys.executable, "-m", "pip", "--python", home / "env", *words)


@pytest.fixture(scope="module")
def emohelp(run, home):
    return lambda *words, **options: run(home / "env" / "bin" / "emohelp", *words, **options)


def check_commands(emohelp, manifest, clip):
    assert json.loads(emohelp("evaluate", manifest, "--json").stdout)["n"] == 24
    for model in ("light", "standard"):
        assert emohelp("predict", clip, "--model", model).stdout.startswith("file,emotion,p_anger,")
    assert "score" in emohelp("calls", clip, "--model", "light").stdout.splitlines()[0]


def check_book(emohelp, out, *options):
    built = emohelp("book", "--out", out, *options)
    assert "Table 8" in (out / "html/notebooks/11-kalinli.html").read_text("utf-8")
    return built


def test_from_a_wheel(run, pip, emohelp, manifest, synthetic, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "-o", tmp_path, BUNDLE)
    (wheel,) = tmp_path.glob("*.whl")
    pip("install", "--no-compile", wheel)
    assert "sphinx" not in pip("list").stdout.lower()
    check_commands(emohelp, manifest, synthetic.file[0])
    assert "'book' extra" in emohelp("book", status=1).stderr

    pip("install", "--no-compile", f"{wheel}[book]")
    built = check_book(emohelp, tmp_path / "out")
    assert "filterbank: Not re-executed, because emodb was not available" in built.stderr
    languages = tmp_path / "out/html/notebooks/20-languages.html"
    assert "show stored results" in languages.read_text("utf-8")


def test_from_a_git_url(pip, emohelp, manifest, synthetic, tmp_path):
    if not (shutil.which("git") and (BUNDLE / ".git").exists()):
        pytest.skip("this is not a git checkout")
    pip("uninstall", "--yes", "emohelp")
    pip("install", "--no-compile", f"emohelp[book] @ git+file://localhost{quote(str(BUNDLE))}")
    check_commands(emohelp, manifest, synthetic.file[0])
    check_book(emohelp, tmp_path / "out", "--only", "corpora")
