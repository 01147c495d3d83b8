"""Download a corpus. Its folder appears in one step, and only once it has been verified."""

import logging
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

import pooch
from tqdm import tqdm

from emohelp.corpora.catalogue import Corpus
from emohelp.corpora.verification import check_checksums, read_copy
from emohelp.errors import InputError

TIMEOUT = (4, 30)  # seconds to connect, and to wait for the next bytes


def download(corpus: Corpus, target: Path) -> None:
    """Make ``target`` a verified copy, or raise and leave no folder there.

    Finished files wait beside it, so that an interrupted download goes on where it stopped.
    """
    parts = target.with_name(f".{target.name}.parts")
    try:
        parts.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            draft.mkdir()
            files = _retrieve(corpus, parts)
            try:
                for file in files:
                    _unpack(file, draft)
                check_checksums(read_copy(corpus, draft))
            except InputError:
                shutil.rmtree(parts, ignore_errors=True)  # they would fail again
                raise
            draft.rename(target)
    except (OSError, ValueError) as error:
        # Unless another process has finished first, and taken the name and the parts.
        if not (target.is_dir() and any(target.iterdir())):
            raise InputError(str(error)) from error
    shutil.rmtree(parts, ignore_errors=True)


def _retrieve(corpus: Corpus, parts: Path) -> list[Path]:
    checksums = _addresses(corpus)
    many = len(checksums) > 5
    pooch.get_logger().setLevel(logging.WARNING)  # it would log two lines a file
    files = []
    for url in tqdm(checksums, desc=corpus.name, unit="file", disable=not many):
        name = url.rpartition("/")[2]
        downloader = pooch.HTTPDownloader(progressbar=not many, timeout=TIMEOUT, chunk_size=1 << 16)
        pooch.retrieve(url, checksums[url], fname=name, path=parts, downloader=downloader)
        files.append(parts / name)
    return files


def _addresses(corpus: Corpus) -> dict[str, str | None]:
    """Each address to download, with its checksum where one is known."""
    addresses: dict[str, str | None] = {}
    facts = corpus.facts()
    for entry in corpus.downloads:
        if "{id}" in entry["url"] and facts is not None:
            for stem, checksum in zip(facts["id"], facts["sha256"], strict=True):
                addresses[entry["url"].format(id=stem)] = checksum or None
        else:
            addresses[entry["url"]] = entry.get("checksum")
    return addresses


def _unpack(file: Path, draft: Path) -> None:
    if file.suffix != ".zip":
        shutil.copyfile(file, draft / file.name)
        return
    try:
        # zipfile keeps every member inside the folder, and makes no links.
        with zipfile.ZipFile(file) as archive:
            archive.extractall(draft)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{file.name} is not a sound zip archive: {error}") from error
