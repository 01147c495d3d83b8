"""What the tests and the notebooks' checks share."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--require-all", action="store_true", help="fail what would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--require-all"):
        report.outcome, report.longrepr = "failed", f"not allowed to skip: {report.longrepr[-1]}"
    return report


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left alone with one at the end."""
    longest = ["test_builds.py", "test_installation.py", "test_browser.py", ".ipynb", ""]
    items.sort(key=lambda item: [item.path.name.endswith(end) for end in longest].index(True))


@pytest.fixture(autouse=True)
def examples_need_no_corpus(request, tmp_path_factory):
    """A docstring's example hears synthetic speech, and meets neither the user's cache nor files."""
    if isinstance(request.node, pytest.DoctestItem):
        patch = request.getfixturevalue("monkeypatch")
        patch.chdir(request.getfixturevalue("tmp_path"))
        patch.setenv("EMOHELP_CACHE", str(tmp_path_factory.getbasetemp() / "examples"))
        patch.setenv("EMOHELP_OFFLINE", "1")
        # Those of emohelp.corpora show the committed facts about the real ones.
        patch.setenv("EMOHELP_DEMO", str(int(not request.node.name.startswith("emohelp.corpora"))))
