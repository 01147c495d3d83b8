"""A notebook's link to the study: it checks the parameters and keeps what is measured."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emohelp.cache import digest
from emohelp.environment import EXTRAS, is_demo, is_strict, require_extra
from emohelp.errors import UnavailableError
from emohelp.evaluation.protocol import evaluate
from emohelp.evaluation.scores import METRICS, ROWS, Evaluation
from emohelp.study import parameters
from emohelp.study.plan import RESULTS, chapters
from emohelp.study.results import Results

# How far a fitted score may lie from the stored one, as a fraction, on another processor.
TOLERANCE = 0.03
OWN_RUNS = Path("emohelp-runs")


class Run:
    """One execution of a notebook. Create it right after the parameters: ``Run(name, globals())``.

    With the committed study's parameters, an experiment that needs a missing corpus or extra takes
    its stored predictions. With other parameters there are none, so that is an error.
    """

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        # The model hub's client says this on import in any notebook without widgets.
        warnings.filterwarnings("ignore", "IProgress not found")
        chapter = chapters()[name]
        defaults = parameters.declared(chapter.source)
        parameters.checked(_injected(namespace), defaults)  # papermill only warns of a wrong name
        values = parameters.checked({key: namespace[key] for key in defaults}, defaults)
        namespace.update(values)
        same = [c for c in chapters().values() if c.source == chapter.source]
        twin = next((c.name for c in same if c.settings() == values and not is_demo()), None)
        exists = twin and (RESULTS / twin / "run.json").exists()
        self.stored = Results.read(RESULTS / twin) if twin and exists else None
        self.results = Results(chapter.notebook, values, synthetic=is_demo())
        self._systems_chosen = values.get("systems") != defaults.get("systems")
        own = OWN_RUNS / f"{name}-{digest(values, is_demo())[:8]}"
        self.folder = Path(os.environ.get("EMOHELP_RUN_FOLDER", own))

    def evaluate(
        self, name: str, data: Any, *, test: Any = None, keep: str = "", **options: Any
    ) -> Evaluation:
        """:func:`emohelp.evaluate`, stored under ``name``. ``data`` and ``test`` may be functions.

        Besides the predictions, only the columns that match the pattern ``keep`` are stored.
        """

        def compute() -> Evaluation:
            train, unseen = (part() if callable(part) else part for part in (data, test))
            return evaluate(train, test=unseen, **options)

        return self.record(name, compute, keep=keep)

    def record(self, name: str, compute: Callable[[], Evaluation], *, keep: str = "") -> Evaluation:
        """Store an evaluation that is made in some other way than by :meth:`evaluate`."""
        result = self._obtain("evaluations", name, compute)
        kept = "^({})$".format("|".join([*ROWS, "predicted", keep]))
        # Rounded as it is stored, so that a page is the same from either source.
        result = replace(result, predictions=result.predictions.filter(regex=kept).round(3))
        self.results.evaluations[name] = result
        return result

    def measure(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """Store a table of fractions. One whose name starts with ``"about "`` is not checked."""
        self.results.tables[name] = self._obtain("tables", name, compute)
        return self.results.tables[name]

    def usable(self, systems: Sequence[str]) -> list[str]:
        """The systems that can run here or have stored results. The book names any left out."""
        for system in systems:
            if system in EXTRAS and not (self.stored or self._systems_chosen):
                try:
                    if is_demo() and system == "encoder":
                        raise UnavailableError("the demo downloads no model")
                    require_extra(system)
                except UnavailableError as error:
                    if is_strict() and not is_demo():
                        raise
                    self.results.left_out[system] = str(error)
        return [system for system in systems if system not in self.results.left_out]

    def finish(self) -> None:
        """Save the results. With ``EMOHELP_CHECK=1``, compare them with the stored ones instead."""
        if os.environ.get("EMOHELP_CHECK") != "1":
            self.results.write(self.folder)
        elif self.stored is None:
            raise AssertionError("the study has no stored results for these parameters")
        elif moved := differences(self.results, self.stored):
            raise AssertionError("results differ from the stored ones:\n" + "\n".join(moved))

    def _obtain(self, kind: str, name: str, compute: Callable[[], Any]) -> Any:
        try:
            return compute()
        except UnavailableError as error:
            if self.stored is None or is_strict() or name not in getattr(self.stored, kind):
                raise
            self.results.reused[name] = error.missing
            self.results.versions = self.stored.versions | self.results.versions
            return getattr(self.stored, kind)[name]


def differences(new: Results, old: Results) -> list[str]:
    """A line for each score that moved by more than the tolerance, or that only one run has."""
    ours, theirs = _scores(new), _scores(old)
    lines = [f"{name}: only in one of the runs" for name in sorted(ours.keys() ^ theirs.keys())]
    for name in sorted(ours.keys() & theirs.keys()):
        a, b = ours[name], theirs[name]
        if a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=TOLERANCE, equal_nan=True):
            lines.append(f"{name}: {a.round(3)} now, {b.round(3)} stored")
    return lines


def _scores(results: Results) -> dict[str, np.ndarray]:
    scores = {
        name: np.array([len(result.predictions), *map(result.score, METRICS)])
        for name, result in results.evaluations.items()
    }
    checked = {name: t for name, t in results.tables.items() if not name.startswith("about ")}
    return scores | {name: table.to_numpy(float) for name, table in checked.items()}


def _injected(namespace: dict[str, Any]) -> dict[str, Any]:
    cells = [cell for cell in namespace.get("In", ()) if cell.startswith("# Parameters\n")]
    return parameters.assignments(cells[-1]) if cells else {}
