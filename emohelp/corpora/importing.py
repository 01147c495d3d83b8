"""Make a manifest from a folder of recordings."""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from emohelp.audio.files import find_audio
from emohelp.corpora.folder import AUDIO
from emohelp.corpora.paths import readable
from emohelp.corpora.patterns import Pattern
from emohelp.corpora.spans import SUFFIXES, Row, holds_spans, read_spans
from emohelp.corpora.tables import load
from emohelp.environment import cache_dir
from emohelp.errors import InputError
from emohelp.report.export import write_csv
from emohelp.storage import replacing


def manifest(
    folder: str | os.PathLike[str],
    *,
    pattern: str | None = None,
    rename: str | Mapping[str, str] | None = None,
    tier: str | Sequence[str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """Make a table of the recordings in a folder. Those left out are listed on standard error.

    Parameters
    ----------
    folder : str or path
        Searched to any depth.
    pattern : str, optional
        Matches a recording's path under ``folder``. ``{name}`` becomes a column, ``{}`` is passed
        over, and ``{name:2}`` is two characters wide. If it has no ``{emotion}``, a recording gives
        a row for each span in the TextGrid, ELAN or Audacity file of its name.
    rename : str or mapping, optional
        New names for emotions, as in ``"W=anger,T=sadness"``. ``sex:1=male`` is for another column.
    tier : str or sequence of str, optional
        The tiers that hold the emotions, if a file of labels has several.
    out : str or path, optional
        A CSV file to write, with paths that start from its own folder. It replaces only a manifest
        that this function wrote and no one has changed.

    Returns
    -------
    DataFrame
        ``file``, which is absolute, and the columns that were found, as they are written.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Path(folder, "03a01Wa.wav").touch()
    ...     table = manifest(folder, pattern="{speaker:2}{:3}{emotion:1}{}.wav", rename="W=anger")
    >>> table[["speaker", "emotion"]].to_numpy().tolist()
    [['03', 'anger']]
    """
    root = Path(folder).resolve()
    if not root.is_dir():
        raise InputError(f"{readable(str(folder))}: there is no such folder; check the path")
    if out is not None and Path(out).suffix.lower() != ".csv":
        raise InputError(f"{readable(str(out))}: a manifest's name must end in .csv")
    renames = _renames(rename or {})
    tiers = tier.split(",") if isinstance(tier, str) else list(tier or ())
    rows, left_out = _collect(root, Pattern(pattern) if pattern else None, tiers)
    if not rows:
        heading = f"{readable(str(folder))}: no recording gives a row"
        raise InputError("\n  ".join([heading, *(left_out[:5] or ["the folder holds no audio"])]))
    table = pd.DataFrame(rows, dtype=object).fillna("")
    with suppress(UnicodeEncodeError):  # pandas's text type cannot hold a Latin-1 file name
        table = table.infer_objects()
    notes = _rename(table, renames)
    if out is not None:
        _write(table, Path(out))
    if left_out:
        notes.insert(0, "\n  ".join([f"Left out ({len(left_out)}):", *left_out]))
    for note in notes + _still_needed(table):
        print(note, file=sys.stderr)
    return table


def _collect(root: Path, pattern: Pattern | None, tiers: list[str]) -> tuple[list[Row], list[str]]:
    """The rows, and each file that gives none with the reason."""
    recordings = [path for path in find_audio([root]) if path != root]
    named = pattern is not None and "emotion" in pattern.columns
    if named and tiers:
        raise InputError("the pattern and --tier both give the emotion; leave one out")
    labels = {} if named else _label_files(root)
    if not (pattern or labels) or (tiers and not labels):
        raise InputError(
            f"{readable(str(root))} holds no TextGrid, ELAN or Audacity labels; give a --pattern "
            "such as '{emotion}/{speaker}_{}.wav'"
        )
    rows: list[Row] = []
    reasons, used = {}, set()
    taken: dict[Path, Path] = {}
    namesakes = Counter(bare.name for bare in {path.with_suffix("") for path in recordings})
    for path in sorted(recordings, key=_preference):
        beside = _labels_of(path, labels, namesakes[path.stem])
        used.add(beside)
        try:
            row: Row = {"file": str(path)}
            row |= pattern.read(path.relative_to(root).as_posix()) if pattern else {}
            if (first := taken.setdefault(path.with_suffix(""), path)) != path:
                raise ValueError(f"{first.name} stands for it")
            if labels and not beside:
                raise ValueError("it has no file of labels")
            rows += [row | span | row for span in read_spans(beside, tiers)] if beside else [row]
        except ValueError as error:
            reasons[path] = str(error)
    for path in {path for paths in labels.values() for path in paths} - used:
        reasons[path] = "no recording takes its labels from it"
    return rows, [
        readable(f"{path.relative_to(root)}: {reasons[path]}") for path in sorted(reasons)
    ]


def _preference(path: Path) -> tuple[Path, int]:
    """In order of name. A recording that is there twice, as sound and as video, has its best first."""
    return path.with_suffix(""), (*AUDIO, path.suffix.lower()).index(path.suffix.lower())


def _label_files(root: Path) -> dict[str, list[Path]]:
    """Stem -> the files of labels with that stem, in order of preference."""
    found: dict[str, list[Path]] = {}
    paths = [path for path in root.rglob("[!.]*") if path.suffix.lower() in SUFFIXES]
    for path in sorted(paths, key=lambda path: SUFFIXES.index(path.suffix.lower())):
        if path.is_file() and holds_spans(path):
            found.setdefault(readable(path.stem), []).append(path)
    return found


def _labels_of(path: Path, labels: dict[str, list[Path]], namesakes: int) -> Path | None:
    """The labels beside a recording, or in another folder if the name leaves no doubt."""
    alike = labels.get(readable(path.stem), [])
    if beside := [other for other in alike if other.parent == path.parent]:
        return beside[0]
    return alike[0] if len(alike) == namesakes == 1 else None


def _renames(rename: str | Mapping[str, str]) -> dict[str, str]:
    if not isinstance(rename, str):
        return {str(old): str(new) for old, new in rename.items()}
    pairs = [[side.strip() for side in pair.split("=")] for pair in rename.strip(", ").split(",")]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise InputError(f"invalid --rename {rename!r}; write OLD=NEW,OLD=NEW")
    renames = {old: new for old, new in pairs}  # noqa: C416 (mypy cannot count a list)
    if len(renames) < len(pairs):
        raise InputError(f"invalid --rename {rename!r}; it names a value twice")
    return renames


def _rename(table: pd.DataFrame, renames: dict[str, str]) -> list[str]:
    """Rename values in place, and return a note on each that was not there."""
    found, notes = table.copy(), []
    for given, new in renames.items():
        column, _, old = given.partition(":")
        # A bare 01 is an emotion's code, though a speaker may well have it too.
        column, old = (column, old) if old and column in table else ("emotion", given)
        if column in table and (rows := found[column] == old).any():
            table.loc[rows, column] = new
        else:
            notes.append(f"No {column} is {old!r}; to rename another column, write COLUMN:OLD=NEW.")
    return notes


def _still_needed(table: pd.DataFrame) -> list[str]:
    """What would stop an evaluation. The table is made anyway, since a person can complete it."""
    try:
        load(table.set_axis(table.index + 2))
    except InputError as error:
        return [f"Before emotions can be learned from it, mend {error}"]
    return []


def _write(table: pd.DataFrame, out: Path) -> None:
    base = out.parent.resolve()
    files = [readable(Path(os.path.relpath(file, base)).as_posix()) for file in table["file"]]
    try:
        with replacing(out) as draft:
            write_csv(table.assign(file=files), draft)
            receipt = _receipt(draft)
            if out.exists() and _receipt(out) != receipt and not _receipt(out).exists():
                raise InputError(
                    f"{readable(str(out))} exists, and is not an unchanged manifest of this "
                    "command's; choose another name, or delete it"
                )
    except OSError as error:
        raise InputError(f"{readable(str(out))}: {error.strerror}; check the path") from None
    with suppress(OSError):  # without its receipt, the manifest is merely never replaced
        receipt.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        receipt.touch()


def _receipt(path: Path) -> Path:
    """An empty file in the cache, whose presence says that these very bytes were written here."""
    with path.open("rb") as file:
        return cache_dir() / "manifests" / hashlib.file_digest(file, "sha256").hexdigest()
