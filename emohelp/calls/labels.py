"""Read which calls a listener found angry, and match them to the files."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

import pandas as pd

from emohelp.corpora import cells
from emohelp.corpora.columns import key, meaning
from emohelp.corpora.emotions import ORDER, POOLED, normalise_emotion
from emohelp.corpora.paths import readable
from emohelp.corpora.sheets import read_sheet
from emohelp.errors import InputError

_ANGRY = {"anger", "yes", "y", "true", "1"}
_CALM = {*ORDER, POOLED, "surprise", "other", "no", "n", "false", "0"} - _ANGRY


def read_labels(source: str | Path | pd.DataFrame, paths: list[Path]) -> dict[Path, bool]:
    """Whether each labelled call is angry. A row with an empty label is passed over."""
    try:
        if isinstance(source, pd.DataFrame):
            return _labels(source.astype(object).map(cells.text), Path(), paths)
        return _labels(read_sheet(Path(source)), Path(source).parent, paths)
    except InputError as error:
        name = "the labels" if isinstance(source, pd.DataFrame) else source
        raise InputError(f"{name}: {error}") from None


def _labels(sheet: pd.DataFrame, base: Path, paths: list[Path]) -> dict[Path, bool]:
    names = [str(name) for name in sheet.columns]
    file = [n for n, name in enumerate(names) if meaning(name) == "file" or key(name) == "call"]
    label = [n for n, name in enumerate(names) if key(name) in ("angry", "anger", "isangry")]
    label += [n for n, name in enumerate(names) if meaning(name) == "emotion"]
    if not file or not label:
        raise InputError(f"it needs the columns file and angry, and has {', '.join(names)}")

    exact = {path.resolve(): path for path in paths}
    endings = defaultdict(set)
    for path in paths:
        for form in (path.absolute(), path.absolute().with_suffix("")):
            parts = readable(form.as_posix()).split("/")
            for first in range(len(parts)):
                endings["/".join(parts[first:])].add(path)

    labels: dict[Path, bool] = {}
    for row, name, cell in sheet.iloc[:, [file[0], label[0]]].itertuples():
        if cells.is_missing(cell):
            continue
        if (word := normalise_emotion(cell)) not in _ANGRY | _CALM:
            raise InputError(f"row {row}: {cell!r} is neither yes, no nor an emotion")
        name = name.strip().replace("\\", "/")
        # The second form is a name as `emohelp calls` printed it, guarded for spreadsheets.
        forms = [str(PurePosixPath(readable(form))) for form in (name, name.removeprefix("'"))]
        beside = exact.get((base / name).resolve())
        matches = {beside} if beside else endings[forms[0]] or endings[forms[1]]
        if len(matches) != 1:
            cause = (
                "could be several calls; add its folder" if matches else "is not among the calls"
            )
            raise InputError(f"row {row}: {name} {cause}")
        if labels.setdefault(next(iter(matches)), word in _ANGRY) != (word in _ANGRY):
            raise InputError(f"row {row}: {name} is labelled both angry and not")
    return labels
