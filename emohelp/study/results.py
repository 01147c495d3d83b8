"""A run's folder: ``run.json``, and CSV files with one column of predictions for each experiment."""

import json
import re
from dataclasses import dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from platform import python_version
from typing import Any, Self, TypeAlias

import pandas as pd

from emohelp.cache import digest
from emohelp.errors import InputError
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.result import Result
from emohelp.evaluation.scores import Evaluation
from emohelp.report.export import read_texts, write_csv
from emohelp.storage import replacing

FORMAT = 1
_CLIP = ["id", "corpus", "speaker"]
Measured: TypeAlias = Result | pd.DataFrame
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

    ``evaluations`` holds an ``Evaluation`` or ``Ratings`` for each experiment, and ``tables`` are
    measurements other than predictions. ``reused`` names those that were taken over from an
    earlier run, and ``left_out`` the systems that were skipped, each with the reason.
    """

    notebook: str
    parameters: dict[str, Any]
    synthetic: bool = False
    versions: dict[str, str] = field(default_factory=library_versions)
    evaluations: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    reused: dict[str, str] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        """Save. Experiments on the same utterances share a file."""
        sheets: dict[str, dict[str, pd.Series]] = {}
        experiments = {}
        for name, result in self.evaluations.items():
            rows, shared = result.predictions.reset_index(drop=True), _shared_columns(result)
            sheet = f"predictions-{digest(rows[shared].to_numpy().tolist())[:8]}.csv"
            columns = sheets.setdefault(sheet, dict(rows[shared]))
            columns |= {f"{name} | {part}": rows[part] for part in rows.columns.drop(shared)}
            experiments[name] = {"file": sheet} | _facts(result)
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
        evaluations = {name: _result(name, e, sheets[e["file"]]) for name, e in experiments.items()}
        tables = {name: _from_plain(table) for name, table in record.pop("tables").items()}
        return cls(**record, evaluations=evaluations, tables=tables)


def as_stored(result: Measured, columns: str = "") -> Measured:
    """A result as it comes back from a run's folder: rounded, and without paths or text.

    Of a result's columns, the answers stay, and those that match the pattern ``columns``.
    """
    if isinstance(result, pd.DataFrame):
        return _from_plain(_to_plain(result))
    rows, shared = result.predictions.reset_index(drop=True), _shared_columns(result)
    classes = {name.removeprefix("p_") for name in rows.filter(regex="^p_")}
    classes |= set(result.classes) if isinstance(result, Evaluation) else set()
    answers = rows.columns.drop([*shared, "file", "text"], errors="ignore")
    kept = [result.truth.name] if isinstance(result, Ratings) else []
    kept += [
        name
        for name in answers.drop(kept)
        if re.fullmatch(f"predicted|p_.*|{columns}", str(name), re.DOTALL)
        or rows[name].isin(classes).all()
    ]
    return replace(result, predictions=rows[shared + kept].round(3), skipped=())


def _shared_columns(result: Result) -> list[str]:
    return _CLIP if isinstance(result, Ratings) else [*_CLIP, "emotion"]


def _facts(result: Result) -> dict[str, object]:
    """The scores, for a reader of ``run.json``, and what rebuilds the result from its columns."""
    numbers = result.predictions.select_dtypes("number").columns
    needed = {
        "target": result.target if isinstance(result, Ratings) else "",
        "numbers": [name for name in numbers if not name.startswith("p_")],
        "condition": dict(result.condition),
    }
    scores = {metric: round(result.score(metric), 4) for metric in result.metrics}
    return scores | {name: value for name, value in needed.items() if value}


def _result(name: str, facts: dict[str, Any], sheet: pd.DataFrame) -> Result:
    prefix = f"{name} | "
    own = {part.removeprefix(prefix): sheet[part] for part in sheet if part.startswith(prefix)}
    for part in own:
        if part.startswith("p_") or part in facts.get("numbers", ()):
            own[part] = pd.to_numeric(own[part])
    rows = pd.concat([sheet.filter([*_CLIP, "emotion"]), pd.DataFrame(own)], axis=1)
    condition = facts.get("condition", {})
    if "target" in facts:
        return Ratings(rows, condition=condition, target=facts["target"])
    return Evaluation(rows, condition=condition)


def _to_plain(table: pd.DataFrame) -> dict[str, list[Any]]:
    return json.loads(table.to_json(orient="split", double_precision=5))


def _from_plain(table: dict[str, list[Any]]) -> pd.DataFrame:
    def labels(axis: str) -> pd.Index:  # JSON has turned the tuples of a MultiIndex into lists
        return pd.Index([tuple(x) if isinstance(x, list) else x for x in table[axis]])

    return pd.DataFrame(table["data"], labels("index"), labels("columns"))
