import os

import pytest

from emohelp import corpora
from emohelp.errors import UnavailableError


@pytest.fixture(scope="session", autouse=True)
def isolated_machine(tmp_path_factory):
    """No test downloads a corpus or meets the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMOHELP_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("EMOHELP_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def corpus(isolated_machine):
    """Load a corpus, or skip the test. EMOHELP_REQUIRE_ALL=1 turns that skip into a failure."""

    def load(name, classes=None):
        try:
            return corpora.load(name, classes)
        except UnavailableError:
            if os.environ.get("EMOHELP_REQUIRE_ALL") == "1":
                raise
            pytest.skip(f"{name} is not in EMOHELP_DATA")

    return load


@pytest.fixture(scope="session")
def emodb_files(corpus):
    from pathlib import Path

    return sorted(map(Path, corpus("emodb").file))
