"""Find a corpus's files by name, however deep the archive that held them put them."""

import os
from collections.abc import Sequence
from pathlib import Path

from emohelp.errors import InputError

# In order of preference: CREMA-D holds each recording as WAV and as MP3.
AUDIO = (".wav", ".flac", ".sph", ".aiff", ".aif", ".au", ".ogg", ".oga", ".opus", ".mp3")


class Folder:
    """The files anywhere below ``root``, hidden ones left out."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._by_suffix: dict[str, dict[str, str]] = {}
        for parent, folders, names in os.walk(root, followlinks=True):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                stem, _, suffix = name.rpartition(".")
                if stem and not stem.startswith("."):
                    found = self._by_suffix.setdefault(f".{suffix.lower()}", {})
                    found.setdefault(stem, f"{parent}{os.sep}{name}")

    def ending(self, suffix: str) -> dict[str, str]:
        """Stem -> path of the files with a suffix."""
        return self._by_suffix.get(suffix, {})

    def recordings(self) -> dict[str, str]:
        """Stem -> path of the audio, in whichever container."""
        return {stem: path for end in reversed(AUDIO) for stem, path in self.ending(end).items()}

    def file(self, name: str) -> Path:
        """The file of that name, which must be there."""
        if found := self.ending(Path(name).suffix).get(Path(name).stem):
            return Path(found)
        raise InputError(f"{name} is missing")


def refuse(problem: str, names: Sequence[str]) -> None:
    """Raise if any names have the problem, and give the first few."""
    if len(names):
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        raise InputError(f"{problem}: {', '.join(names[:5])}{more}")
