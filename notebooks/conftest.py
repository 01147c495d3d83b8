"""The setting in which nbval re-executes the notebooks."""

import os
from pathlib import Path

import pytest

from emohelp import corpora
from emohelp.environment import core_limits, data_dirs
from emohelp.study.plan import chapters


def pytest_configure(config):
    if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
        os.environ.update(core_limits(max(1, os.cpu_count() // int(workers))))
    os.environ["EMOHELP_DATA"] = os.pathsep.join(map(str, data_dirs()))
    # Whisper on every corpus takes too long here, so its experiments keep their stored results.
    os.environ.update(EMOHELP_CHECK="1", EMOHELP_OFFLINE="1", EMOHELP_WITHOUT="encoder")


def pytest_collection_modifyitems(items):
    """Skip a notebook that lacks its corpus, and fail one that was committed without outputs."""
    present = corpora.overview().set_index("name").present
    for chapter in chapters().values():
        cells = [item for item in items if Path(item.path) == chapter.source]
        if chapter.parameters or not cells:
            continue
        if not any(cell.cell.outputs for cell in cells):
            raise pytest.UsageError(f"{chapter.source.name} has no outputs; run 'make book'")
        needs = [chapter.settings().get(need, need) for need in chapter.needs]
        absent = [name for name in needs if not present[name]]
        if absent and not os.environ.get("EMOHELP_REQUIRE_ALL"):
            for cell in cells:
                cell.add_marker(pytest.mark.skip(f"{' and '.join(absent)} not in EMOHELP_DATA"))
