"""Copy a finished build to where it was asked for, without harming what else is there."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from emohelp.environment import BUNDLE
from emohelp.errors import InputError
from emohelp.storage import replacing

LEDGER = ".emohelp-files.json"


def files_under(folder: Path, prefix: str) -> dict[Path, Path]:
    """Each file below a folder, by its path below ``prefix``."""
    return {prefix / file.relative_to(folder): file for file in folder.rglob("*") if file.is_file()}


def check_writable(out: Path) -> None:
    """Fail before the work is done, not after."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: it is a file; --out needs a folder")
    out.mkdir(parents=True, exist_ok=True)


def publish(files: Mapping[Path, Path], out: Path) -> None:
    """Copy files into ``out``. Only files that an earlier build listed are replaced or removed."""
    ledger = out / LEDGER
    ours = _listed(ledger)
    if foreign := sorted(name for name in files.keys() - ours if (out / name).exists()):
        raise InputError(
            f"{out / foreign[0]}: the book would overwrite this file, which it did not write; "
            "move it, or choose another --out (the work done is cached)"
        )
    _record(ledger, ours | files.keys())  # first, so that an interrupted copy can be repeated
    for name, source in files.items():
        _copy(source, out / name)
    for name in ours - files.keys():
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
    _record(ledger, set(files))


def update_study(work: Path) -> None:
    """Replace the committed chapters and results with those just made."""
    for name, source in files_under(work, "").items():
        if name.name != "run.json" or _findings(source) != _findings(BUNDLE / name):
            _copy(source, BUNDLE / name)
    for folder in work.glob("book/results/*"):
        for sheet in (BUNDLE / folder.relative_to(work)).glob("predictions-*.csv"):
            if not (folder / sheet.name).exists():
                sheet.unlink()


def earlier_runs(out: Path) -> dict[Path, Path]:
    """The notebooks and results that builds left in ``out``, by their path in a study."""
    return {
        Path("book", name) if name.parts[0] == "results" else name: out / name
        for name in _listed(out / LEDGER)
        if name.parts[0] in ("results", "notebooks") and ".." not in name.parts
        if (out / name).is_file()
    }


def _findings(record: Path) -> dict[str, object]:
    """A run's record without where it came from, which alone is no reason to rewrite it."""
    found = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    return found | {"versions": None, "reused": None}


def _listed(ledger: Path) -> set[Path]:
    names = json.loads(ledger.read_text(encoding="utf-8")) if ledger.exists() else []
    return set(map(Path, names))


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        shutil.copyfile(source, draft)


def _record(ledger: Path, names: set[Path]) -> None:
    with replacing(ledger) as draft:
        draft.write_text(json.dumps(sorted(name.as_posix() for name in names)), encoding="utf-8")
