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
