"""A run's folder: ``run.json``, and CSV files with one column of predictions for each experiment."""

import json
import re
from dataclasses import dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version
from typing import Any, Self

import pandas as pd

from emohelp.cache import digest
from emohelp.errors import InputError
from emohelp.evaluation.scores import METRICS, ROWS, Evaluation
from emohelp.report.export import read_texts, write_csv
from emohelp.storage import replacing

FORMAT = 1
Measured = Evaluation | pd.DataFrame
_LIBRARIES = (
    *("emohelp", "numpy", "scipy", "numba", "scikit-learn", "pandas", "soundfile", "soxr"),
    *("opensmile", "torch", "transformers", "onnxruntime"),
)


def library_versions() -> dict[str, str]:
    """The versions of Python and of the installed libraries that can change a result."""
    found = {"python": python_version()}
    for name in _LIBRARIES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found


@dataclass
class Results:
    """What one run of a notebook measured.

    ``tables`` are measurements other than predictions. ``reused`` names those that were taken over
    from an earlier run, and ``left_out`` the systems that were skipped, each with the reason.
    """

    notebook: str
    parameters: dict[str, Any]
    synthetic: bool = False
    versions: dict[str, str] = field(default_factory=library_versions)
    evaluations: dict[str, Evaluation] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    reused: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        """Save. Experiments on the same utterances share a file."""
        sheets: dict[str, dict[str, Any]] = {}
        experiments: dict[str, dict[str, Any]] = {}
        for name, result in self.evaluations.items():
            rows = result.predictions.reset_index(drop=True)
            sheet = f"predictions-{digest(rows[ROWS].to_numpy().tolist())[:8]}.csv"
            columns = sheets.setdefault(sheet, dict(rows[ROWS]))
            columns |= {f"{name} | {part}": rows[part] for part in rows.columns.drop(ROWS)}
            experiments[name] = {"file": sheet} | {m: round(result.score(m), 4) for m in METRICS}
            if numbers := [c for c in rows.select_dtypes("number") if not c.startswith("p_")]:
                experiments[name]["numbers"] = numbers
        for sheet, columns in sheets.items():
            with replacing(folder / sheet) as draft:
                write_csv(pd.DataFrame(columns).round(3), draft)
        facts = {name: value for name, value in vars(self).items() if name != "evaluations"}
        facts["tables"] = {name: _to_plain(table) for name, table in self.tables.items()}
        with replacing(folder / "run.json") as draft:
            record = {"format": FORMAT, **facts, "experiments": experiments}
            draft.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load what :meth:`write` saved."""
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if record.pop("format") != FORMAT:
            raise InputError(f"{folder}: these results need a newer emohelp")
        experiments = record.pop("experiments")
        sheets = {
            file: read_texts(folder / file) for file in {e["file"] for e in experiments.values()}
        }
        evaluations = {
            name: _columns_of(name, e, sheets[e["file"]]) for name, e in experiments.items()
        }
        tables = {name: _from_plain(table) for name, table in record.pop("tables").items()}
        return cls(**record, evaluations=evaluations, tables=tables)


def _columns_of(name: str, experiment: dict[str, Any], sheet: pd.DataFrame) -> Evaluation:
    prefix = f"{name} | "
    own = {part.removeprefix(prefix): sheet[part] for part in sheet if part.startswith(prefix)}
    numbers = {*experiment.get("numbers", ()), *(part for part in own if part.startswith("p_"))}
    typed = {part: pd.to_numeric(v) if part in numbers else v for part, v in own.items()}
    return Evaluation(sheet[ROWS].assign(**typed))


def as_stored(result: Measured, columns: str = "") -> Measured:
    """A result as it comes back from a run's folder: rounded, and without paths or text."""
    if isinstance(result, pd.DataFrame):
        return _from_plain(_to_plain(result))
    rows, classes = result.predictions.reset_index(drop=True), set(result.classes)
    classes |= {name.removeprefix("p_") for name in rows if name.startswith("p_")}
    kept = [
        name
        for name in rows.columns.drop(ROWS)
        if re.fullmatch(f"p_.*|{columns}", name, re.DOTALL) or rows[name].isin(classes).all()
    ]
    return replace(result, predictions=rows[ROWS + kept].round(3))


def _to_plain(table: pd.DataFrame) -> dict[str, list[Any]]:
    return json.loads(table.to_json(orient="split", double_precision=5))


def _from_plain(table: dict[str, list[Any]]) -> pd.DataFrame:
    def labels(axis: str) -> pd.Index:  # JSON has turned the tuples of a MultiIndex into lists
        return pd.Index([tuple(x) if isinstance(x, list) else x for x in table[axis]])

    return pd.DataFrame(table["data"], labels("index"), labels("columns"))
