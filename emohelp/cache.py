"""A private store of arrays, keyed by their inputs and by the stated version of what made them."""

import hashlib
import shutil
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from emohelp.environment import cache_dir
from emohelp.storage import read_arrays, replacing

# Only these are ours to delete: the cache may have been pointed at a folder that holds more.
KINDS = ("features", "fingerprints", "pca", "syllables", "evaluations")


def remember(
    kind: str, key: str, compute: Callable[[], Mapping[str, ArrayLike]]
) -> dict[str, np.ndarray]:
    """The stored arrays for a key. A missing or damaged entry is computed and stored."""
    folder = cache_dir() / kind
    path = folder / key[:2] / f"{key}.npz"
    try:
        if stored := read_arrays(path):
            return stored
    except (OSError, ValueError, EOFError, RuntimeError, TypeError, zipfile.BadZipFile):
        pass
    arrays = {name: np.asarray(value) for name, value in compute().items()}
    with suppress(OSError):  # a read-only or full cache costs time, and no result
        for private in (folder, path.parent):
            private.mkdir(parents=True, exist_ok=True)
            private.chmod(0o700)
        with replacing(path) as draft:
            draft.touch(0o600)
            np.savez(draft, allow_pickle=False, **arrays)
    return arrays


def contents() -> dict[str, tuple[int, int]]:
    """The number of entries of each kind that the cache holds, and their bytes."""
    sizes = {kind: [file.stat().st_size for file in _entries(kind)] for kind in KINDS}
    return {kind: (len(each), sum(each)) for kind, each in sizes.items() if each}


def clear() -> None:
    """Delete all that was computed from recordings. Downloaded corpora stay."""
    for kind in KINDS:
        for folder in {file.parent for file in _entries(kind)}:
            shutil.rmtree(folder)


def digest(*parts: object) -> str:
    """A key for arrays and for values whose ``repr`` is complete."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(f"{part.dtype}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).data)
        else:
            hasher.update(repr(part).encode() + b"\0")
    return hasher.hexdigest()[:32]


def file_digest(path: Path) -> str:
    """A file's SHA-256. An unchanged file is read once a process."""
    status = path.stat()
    return _file_digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=1 << 17)
def _file_digest(path: Path, *_status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _entries(kind: str) -> list[Path]:
    return list((cache_dir() / kind).glob("[0-9a-f]" * 2 + "/" + "[0-9a-f]" * 32 + ".npz"))
