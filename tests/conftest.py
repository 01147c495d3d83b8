import os
from pathlib import Path

import pytest

from emohelp import corpora
from emohelp.cli import main
from emohelp.environment import data_dirs, require_extra
from emohelp.errors import UnavailableError

SMALLEST_ENCODER = "openai/whisper-tiny"


@pytest.fixture(scope="session", autouse=True)
def isolated_machine(tmp_path_factory):
    """Tests read the corpora that are here, but download none, and never meet the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMOHELP_DATA", os.pathsep.join(map(str, data_dirs())))
        patch.setenv("EMOHELP_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EMOHELP_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def corpus(isolated_machine):
    """Load a corpus, or skip the test."""

    def load(name, classes=None):
        try:
            return corpora.load(name, classes)
        except UnavailableError:
            pytest.skip(f"{name} is not in EMOHELP_DATA")

    return load


@pytest.fixture(scope="session")
def emodb_files(corpus):
    return sorted(map(Path, corpus("emodb").file))


@pytest.fixture(scope="session")
def synthetic(isolated_machine):
    """24 synthetic utterances with nonsense text: four speakers, three classes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMOHELP_DEMO", "1")
        return corpora.load("urdu", "anger,sadness,neutral")


@pytest.fixture
def manifest(synthetic, tmp_path):
    path = tmp_path / "mine.csv"
    synthetic[["file", "speaker", "emotion", "text"]].to_csv(path, index=False)
    return path


@pytest.fixture
def command(capsys):
    """Run the command line, and return its status, output and errors."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def encoder_model():
    from emohelp.pretrained.loading import identify

    try:
        require_extra("encoder")
        identify(SMALLEST_ENCODER)
    except UnavailableError as error:
        pytest.skip(str(error))
    return SMALLEST_ENCODER


@pytest.fixture(scope="session")
def standard():
    from emohelp.pretrained import whisper

    try:
        whisper.session()
    except UnavailableError as error:
        pytest.skip(str(error))
