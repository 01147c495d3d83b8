"""A store of arrays, keyed by everything that went into them, the code included."""

import ast
import hashlib
import zipfile
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from emohelp.environment import PACKAGE, cache_dir
from emohelp.storage import replacing

Arrays = dict[str, Any]


def remember(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The stored arrays for a key. A missing or damaged entry is computed and stored."""
    path = cache_dir() / kind / key[:2] / f"{key}.npz"
    try:
        with path.open("rb") as file, np.load(file) as stored:  # zip checks each array's CRC
            if stored.files:
                return dict(stored)
    except (OSError, ValueError, EOFError, RuntimeError, TypeError, zipfile.BadZipFile):
        pass
    arrays: Arrays = {name: np.asarray(value) for name, value in compute().items()}
    with replacing(path) as draft:
        np.savez(draft, **arrays)
    return arrays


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
    """A key for a file's content. An unchanged file is read once a process."""
    status = path.stat()
    return _file_digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def code_version(*sources: str) -> str:
    """A key for files and folders of this package: their code and their shipped weights."""
    files = [
        file
        for source in sources
        for file in sorted([PACKAGE / source, *(PACKAGE / source).rglob("*")])
        if file.suffix in (".py", ".npz")
    ]
    return digest(
        [
            logic(file.read_text(encoding="utf-8")) if file.suffix == ".py" else file_digest(file)
            for file in files
        ]
    )


def logic(source: str) -> str:
    """Python source without comments, docstrings or layout, none of which change a result."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.dump(tree)


@lru_cache(maxsize=1 << 17)
def _file_digest(path: Path, *_status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
