"""Where a corpus is: in a folder of ``EMOHELP_DATA``, in the cache, or still to be downloaded."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from emohelp import environment
from emohelp.corpora.catalogue import CORPORA, Corpus, lookup
from emohelp.corpora.verification import read_copy
from emohelp.errors import InputError, UnavailableError

# A book build asks for a corpus dozens of times, and should wait for a dead host once.
_failed_downloads: dict[Path, str] = {}


def fetch(name: str) -> Path:
    """Find or download a corpus, verify it, and return its folder."""
    return obtain(lookup(name))[0]


def obtain(corpus: Corpus) -> tuple[Path, pd.DataFrame]:
    """The folder and the utterances of a verified copy, downloaded if need be."""
    if found := find(corpus):
        return found
    target = environment.data_dirs()[-1] / corpus.folder
    if not corpus.downloads:
        raise _unavailable(corpus, target, "it is not a free download")
    if environment.is_offline():
        raise _unavailable(corpus, target, "EMOHELP_OFFLINE=1 forbids downloading it")
    if target not in _failed_downloads:
        from emohelp.corpora.download import download

        try:
            download(corpus, target)
        except InputError as error:
            _failed_downloads[target] = f"the download failed ({error})"
        else:
            return target, read_copy(corpus, target)
    raise _unavailable(corpus, target, _failed_downloads[target])


def find(corpus: Corpus) -> tuple[Path, pd.DataFrame] | None:
    """The first local copy. A faulty one is refused, never passed over for another."""
    if environment.is_demo():
        from emohelp.corpora.demo import stand_in

        return stand_in(corpus)
    for root in _existing([corpus.folder]):
        try:
            return root, read_copy(corpus, root)
        except InputError as error:
            raise InputError(
                f"the copy of {corpus.name} in {root} is refused: {error}. "
                f"Replace it with the makers' own, from {corpus.source}"
            ) from None
    # A whole corpus serves its subset, and the subset's folder may hold the whole corpus.
    relatives = {other.folder for other in CORPORA.values() if other.family == corpus.family}
    for root in _existing(sorted(relatives - {corpus.folder})):
        with suppress(InputError):
            return root, read_copy(corpus, root)
    return None


def _existing(folders: list[str]) -> list[Path]:
    roots = [parent / folder for parent in environment.data_dirs() for folder in folders]
    return [root for root in roots if root.is_dir() and any(root.iterdir())]


def _unavailable(corpus: Corpus, target: Path, reason: str) -> UnavailableError:
    return UnavailableError(
        f"there is no copy of {corpus.name} here, and {reason}. Get it from {corpus.source} and "
        f"unpack it in {target}, or in a folder named {corpus.folder} under EMOHELP_DATA",
        corpus.name,
    )
