"""The container of a model file: a NumPy ``.npz`` of plain arrays and one JSON header. No pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from emohelp.errors import InputError
from emohelp.storage import replacing

FORMAT = 2
LARGEST_MB = 256
SHIPPED = ("light", "standard", "large")
Header = dict[str, Any]


def locate(model: str | Path) -> Path:
    """The file of a shipped model's name, or the path given."""
    return Path(__file__).with_name(f"{model}.npz") if model in SHIPPED else Path(model)


def write(path: str | Path, header: Header, arrays: dict[str, np.ndarray]) -> None:
    """Write atomically, and never a file that :func:`read` would refuse."""
    if sum(array.nbytes for array in arrays.values()) > 0.99e6 * LARGEST_MB:
        raise InputError(f"{path}: a model file holds at most {LARGEST_MB} MB; use joblib.dump")
    with replacing(path) as draft, draft.open("wb") as file:
        text = json.dumps({"format": FORMAT} | header)
        np.savez_compressed(file, header=text, allow_pickle=False, **arrays)


def read(path: Path) -> tuple[Header, dict[str, np.ndarray]]:
    """The header and the arrays, of any format up to ours."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; give a model file, or one of {', '.join(SHIPPED)}"
        ) from None
    with file, damage_named(path), np.load(file, allow_pickle=False) as stored:
        if sum(member.file_size for member in stored.zip.infolist()) > 1e6 * LARGEST_MB:
            raise InputError(f"{path}: it unpacks to more than the {LARGEST_MB} MB of any model")
        arrays = dict(stored)
        header = json.loads(str(arrays.pop("header")))
        if header["format"] > FORMAT:
            raise InputError(f"{path}: model format {header['format']} needs a newer emohelp")
        return header, arrays


@contextmanager
def damage_named(path: Path) -> Iterator[None]:
    """A damaged file can fail in any way at all, and each means the same to its user."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{path}: not an emohelp model, or a damaged one; train again") from error
