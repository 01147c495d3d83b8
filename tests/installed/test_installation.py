"""The package in a clean environment, away from the checkout and from any corpus."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from emohelp.environment import BUNDLE


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    home = tmp_path_factory.mktemp("elsewhere")
    subprocess.run([sys.executable, "-m", "venv", home / "env"], check=True)
    variables = os.environ | {
        "EMOHELP_DATA": "",
        "EMOHELP_CACHE": str(home / "cache"),
        "PYTHONPATH": "",
    }

    def run(program, *arguments):
        command = [home / "env" / "bin" / program, *arguments]
        done = subprocess.run(command, cwd=home, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    return run


def check_commands(run, manifest, clip):
    assert "site-packages" in run("python", "-c", "import emohelp; print(emohelp.__file__)").stdout
    assert json.loads(run("emohelp", "evaluate", manifest, "--json").stdout)["n"] == 24
    assert run("emohelp", "predict", clip).stdout.startswith("file,emotion,p_anger,")


def test_from_a_wheel(run, manifest, synthetic, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, BUNDLE], check=True)
    run("pip", "install", "--no-compile", next(tmp_path.glob("*.whl")))
    check_commands(run, manifest, synthetic.file[0])
    built = run("emohelp", "book", "--out", tmp_path / "out")
    assert "monolingual: Not re-executed, because emodb was not available" in built.stderr
    pages = tmp_path / "out" / "html" / "notebooks"
    assert "show stored results" in (pages / "18-scoreboard.html").read_text("utf-8")
    assert "Table 8" in (pages / "11-kalinli.html").read_text("utf-8")


def test_from_a_git_url(run, manifest, synthetic, tmp_path):
    if not (shutil.which("git") and (BUNDLE / ".git").exists()):
        pytest.skip("this is not a git checkout")
    run("pip", "uninstall", "--yes", "emohelp")
    run("pip", "install", "--no-compile", f"git+{BUNDLE.as_uri()}")
    check_commands(run, manifest, synthetic.file[0])
    run("emohelp", "book", "--only", "corpora", "--out", tmp_path / "out")
    assert (tmp_path / "out" / "html" / "index.html").exists()
