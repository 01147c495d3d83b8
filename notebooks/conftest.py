"""The setting in which nbval re-executes the notebooks."""

import os
from pathlib import Path

import pytest

from emohelp import corpora
from emohelp.environment import core_limits, data_dirs
from emohelp.study.plan import chapters
from emohelp.study.results import Results
from emohelp.study.session import Session

DATA = os.pathsep.join(map(str, data_dirs()))


def _scratch(config):
    """A folder that is new for each run of pytest, and shared by its workers."""
    own = config._tmp_path_factory.getbasetemp()
    return (own.parent if hasattr(config, "workerinput") else own) / "nbval"


@pytest.hookimpl(trylast=True)
def pytest_runtest_setup(item):
    """Prepare each kernel before its first cell."""
    if item.path.suffix != ".ipynb" or getattr(item.parent, "prepared", False):
        return
    chapter = next(c for c in chapters().values() if c.source.name == item.path.name)
    if not any(cell.get("outputs") for cell in item.parent.nb.cells):
        pytest.fail(f"{item.path.name} has no outputs; run 'make book'")
    names = [data for need, data in chapter.corpora(chapter.settings()) if need in chapter.needs]
    present = corpora.overview().set_index("name").present if names else {}
    if absent := [name for name in names if not present[name]]:
        pytest.skip(f"{' and '.join(absent)} not in EMOHELP_DATA")
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 0))
    variables = (core_limits(max(1, os.cpu_count() // workers)) if workers else {}) | {
        # An empty cache, so that every feature is computed by today's code.
        "EMOHELP_CACHE": str(_scratch(item.config) / "cache"),
        "EMOHELP_DATA": DATA,
        "EMOHELP_DEMO": "0",
        "EMOHELP_OFFLINE": "1",
        # The encoders take too long on whole corpora. tests/study checks a slice of each.
        "EMOHELP_WITHOUT": "encoder,standard",
    }
    session = Session(chapter.name, str(_scratch(item.config) / "work"), check=True)
    code = f"__import__('os').environ.update({variables!a}); {session.code()}"
    kernel = item.parent.kernel
    kernel.await_idle(kernel.execute_cell_input(code, allow_stdin=False), 300)
    item.parent.prepared = True


def pytest_terminal_summary(terminalreporter, config):
    """Name what was taken from the stored results, since nothing has checked it."""
    for record in sorted(Path(_scratch(config)).glob("work/book/results/*/run.json")):
        run = Results.read(record.parent)
        if run.reused:
            terminalreporter.write_line(
                f"{run.notebook}: {len(run.reused)} of {len(run.evaluations) + len(run.tables)} "
                f"experiments are stored, not checked ({', '.join(sorted({*run.reused.values()}))})"
            )
