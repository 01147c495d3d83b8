"""Find the recordings that a table names."""

import os
import stat
import unicodedata
from functools import cache
from pathlib import Path


def readable(name: str) -> str:
    """A file's name as text. Old archives hold names in Latin-1, and macOS splits off accents."""
    letters = (chr(ord(c) - 0xDC00) if "\udc80" <= c <= "\udcff" else c for c in name)
    return name if name.isascii() else unicodedata.normalize("NFC", "".join(letters))


class Locator:
    """Turns cells into real, absolute paths, with one look at the disk for each."""

    def __init__(self, base: Path, hint: str) -> None:
        self._base, self._hint = base.absolute(), hint
        self._folder = cache(lambda folder: os.path.realpath(self._base / folder))
        self._listing = cache(lambda folder: {readable(p.name): p for p in folder.glob("*")})

    def __call__(self, cell: str) -> str:
        if not (cell := cell.strip()):
            return ""
        folder, slash, name = cell.replace("\\", "/").rpartition("/")
        try:
            path = f"{self._folder(folder + slash)}{os.sep}{name}"
            if stat.S_ISREG(os.lstat(path).st_mode):
                return path
        except (OSError, ValueError):
            pass
        return self._search(self._base / (folder + slash + name))

    def _search(self, written: Path) -> str:
        """Follow links, and match each name as it reads."""
        path = Path()
        for name in written.parts:
            exact = path / name
            path = (
                exact if os.path.lexists(exact) else self._listing(path).get(readable(name), exact)
            )
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises for a name that is too long)
            raise ValueError(f"there is no file {readable(str(written))}; {self._hint}")
        return str(path.resolve())
