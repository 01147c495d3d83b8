"""A notebook's link to the study: it checks the parameters and keeps what is measured."""

import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from emohelp.cache import digest
from emohelp.environment import is_demo, require_extra
from emohelp.errors import InputError, UnavailableError, require_choice
from emohelp.study import parameters, session
from emohelp.study.differences import differences
from emohelp.study.plan import RESULTS, chapters
from emohelp.study.results import Measured, Results, as_stored

Kept = TypeVar("Kept", bound=Measured)

OWN_RUNS = Path("emohelp-runs")
_NEEDS = {"compare": "compare", "standard": "standard", "encoder": "encoder", "large": "encoder"}


class Run:
    """One execution of a chapter.

    Parameters
    ----------
    chapter : str
        Its name in ``book/study.yml``.
    **given
        Every name of its parameter cell. Each is checked, text from a command line is converted,
        and the value becomes an attribute.

    Examples
    --------
    >>> Run("filterbank", data="emodb", utterance="7").utterance
    7
    """

    def __init__(self, chapter: str, /, **given: object) -> None:
        # The model hub's client says this on import in any notebook without widgets.
        warnings.filterwarnings("ignore", "IProgress not found")
        require_choice("chapter", chapter, chapters())
        declared = chapters()[chapter].settings()
        parameters.checked(_injected(), declared)  # papermill only warns of a wrong name
        if forgotten := sorted(declared.keys() - given.keys()):
            raise InputError(f"give Run the parameters {', '.join(forgotten)} too")
        self.parameters = parameters.checked(given, declared)
        self.chapter = chapter
        self.results = Results(chapters()[chapter].notebook, self.parameters, synthetic=is_demo())
        # The stored record, not the notebook, says what it belongs to: a reader may edit the cell.
        stored = Results.read(RESULTS / chapter) if (RESULTS / chapter).exists() else None
        same = stored and stored.parameters == self.parameters and not is_demo()
        self.stored = stored if same else None
        self._systems_chosen = self.parameters.get("systems") != declared.get("systems")

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("parameters", ()):
            raise AttributeError(f"this run has no parameter {name!r}")
        return self.parameters[name]

    def keep(self, name: str, compute: Callable[[], Kept], *, columns: str = "") -> Kept:
        """Do an experiment, and keep its result under a name.

        If its corpus or encoder is missing, and the parameters are the study's, the stored result
        stands in and is marked as stored.

        Parameters
        ----------
        name : str
            One that no other experiment of the chapter has.
        compute : callable
            Returns an ``Evaluation``, ``Ratings`` or a small DataFrame.
        columns : str
            A pattern for further columns of the predictions to keep. Every column of classes and
            every probability is kept anyway; files, text and the user's own columns are not.

        Returns
        -------
        Evaluation, Ratings or DataFrame
            The result as it is stored, so that a page is the same from either source.
        """
        try:
            result = as_stored(compute(), columns)
        except UnavailableError as error:
            result = self._stand_in(name, error)
        if isinstance(result, pd.DataFrame):
            self.results.tables[name] = result = self._steady(name, result)
            return cast(Kept, result.copy())
        self.results.evaluations[name] = result
        return cast(Kept, result)

    def usable(self, systems: Sequence[str]) -> list[str]:
        """The systems or shipped models that can run here or have stored results.

        The page names any that is left out.
        """
        for system in systems:
            stored = self.stored and system not in self.stored.left_out
            if system in _NEEDS and not (stored or self._systems_chosen):
                try:
                    if is_demo() and system != "compare":
                        raise UnavailableError("the demo uses no pretrained encoder")
                    require_extra(_NEEDS[system])
                except UnavailableError as error:
                    if session.current.strict and not is_demo():
                        raise
                    self.results.left_out[system] = str(error)
        return [system for system in systems if system not in self.results.left_out]

    def finish(self) -> None:
        """Save the results. Under nbval, compare them with the stored ones instead."""
        now = session.current
        if not now.check:
            own = OWN_RUNS / f"{self.chapter}-{digest(self.parameters, is_demo())[:8]}"
            self.results.write(now.results(self.chapter) if now.work else own)
        elif self.stored is None:
            raise AssertionError("the study has no stored results for these parameters")
        elif moved := differences(self.results, self.stored):
            raise AssertionError("results differ from the stored ones:\n" + "\n".join(moved))
        elif now.work:
            self.results.write(now.results(self.chapter))

    def _stand_in(self, name: str, error: UnavailableError) -> Measured:
        stored = self.stored.evaluations | self.stored.tables if self.stored else {}
        if self.stored is None or name not in stored or session.current.strict:
            raise error
        if not session.current.chapter:  # a build says so on the page, and nbval in its summary
            warnings.warn(
                f"{name!r} is the study's stored result, whatever the code says: {error}",
                stacklevel=3,
            )
        self.results.reused[name] = error.missing
        self.results.versions = self.stored.versions | self.results.versions
        return stored[name]

    def _steady(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """A timing within a factor of two of the stored one leaves that in place."""
        old = self.stored.tables.get(name) if self.stored and name.startswith("about ") else None
        if old is None or not (old.index.equals(table.index) and old.columns.equals(table.columns)):
            return table
        ratios = table.select_dtypes("number") / old.select_dtypes("number")
        return table if (np.abs(np.log2(ratios)) > 1).any(axis=None) else old


def _injected() -> parameters.Parameters:
    """The values in the cell that papermill added, if it is executing this notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cells = shell.history_manager.input_hist_raw if shell else []
    added = [cell for cell in cells if cell.startswith("# Parameters\n")]
    return parameters.assignments(added[-1]) if added else {}
