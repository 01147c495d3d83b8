"""Where a corpus is: in a folder of ``EMOHELP_DATA``, in the cache, or still to be downloaded."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from emohelp import environment
from emohelp.corpora.catalogue import CORPORA, Corpus, lookup
from emohelp.corpora.verification import read_copy
from emohelp.errors import InputError, UnavailableError

# A book build asks for a corpus dozens of times, and should wait for a dead host once.
_failed_downloads: dict[Path, str] = {}
_announced: set[Path] = set()


def fetch(name: str) -> Path:
    """Find or download a corpus, and verify it.

    Parameters
    ----------
    name : str
        A key of ``CORPORA``.

    Returns
    -------
    Path
        The copy's folder.
    """
    return obtain(lookup(name))[0]


def announce(names: Iterable[str]) -> None:
    """Say on standard error what has to be downloaded, how large it is, and under what terms.

    Each download says so itself. This lets a job that needs several corpora say it all at first.

    Parameters
    ----------
    names : iterable of str
        Corpora that are here already are passed over, and so are paths of manifests.

    Examples
    --------
    >>> announce(["my.csv"])
    """
    if environment.is_offline() or environment.is_demo():
        return
    folder = environment.data_dirs()[-1]
    due = {
        corpus.folder: corpus
        for corpus in filter(None, map(CORPORA.get, names))
        if corpus.downloads and folder / corpus.folder not in _announced and not is_present(corpus)
    }
    if not due:
        return
    _announced.update(folder / name for name in due)
    counts = {name: len(corpus.files_to_download()) for name, corpus in due.items()}
    total = _amount(sum(corpus.megabytes for corpus in due.values()), sum(counts.values()))
    lines = [f"Downloading {total} to {folder}. EMOHELP_OFFLINE=1 forbids it."]
    for name, corpus in due.items():
        lines.append(f"  {name}: {_amount(corpus.megabytes, counts[name])}, from {corpus.source}")
        lines.append(f"    Terms: {corpus.licence}. Cite {corpus.citation}.")
    print("\n".join(lines), file=sys.stderr)


def _amount(megabytes: float, files: int) -> str:
    return f"about {megabytes:,.0f} MB in {files:,} file{'s' * (files > 1)}"


def is_present(corpus: Corpus) -> bool:
    """Whether a sound copy is here."""
    try:
        return environment.is_demo() or find(corpus) is not None
    except InputError:
        return False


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

        announce([corpus.name])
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
