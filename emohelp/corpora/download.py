"""Download a corpus. Its folder appears in one step, and only once it has been verified."""

import shutil
import zipfile
import zlib
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from tqdm import tqdm

from emohelp.corpora.catalogue import Corpus, Download
from emohelp.corpora.transfer import Client
from emohelp.corpora.verification import check_checksums, read_copy
from emohelp.errors import InputError


def download(corpus: Corpus, target: Path) -> None:
    """Make ``target`` a verified copy, or raise and leave no folder there.

    What has arrived waits beside it, so that an interrupted download goes on where it stopped.
    """
    parts = target.with_name(f".{target.name}.parts")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock")), Client() as client:
            if not (target.is_dir() and any(target.iterdir())):  # or another process was first
                _assemble(corpus, parts, client).rename(target)
                shutil.rmtree(parts, ignore_errors=True)
    except OSError as error:
        raise InputError(str(error)) from error


def _assemble(corpus: Corpus, parts: Path, client: Client) -> Path:
    """A verified draft of the copy."""
    downloads, draft = corpus.files_to_download(), parts / "draft"
    failures: Counter[str] = Counter()  # of each host, so that a spent one is asked last
    # An archive with no checksum shows itself wrong only once it is unpacked.
    tries = max(1 if entry.checksum else len(entry.urls) for entry in downloads)
    while True:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        progress = tqdm(downloads, desc=corpus.name, unit="file")
        hosts = {_retrieve(entry, parts / entry.name, client, failures) for entry in progress}
        try:
            for entry in downloads:
                _unpack(parts / entry.name, draft)
            check_checksums(read_copy(corpus, draft))
        except InputError:
            shutil.rmtree(parts, ignore_errors=True)  # they would fail again
            failures.update(hosts)
            if not (tries := tries - 1):
                raise
        else:
            return draft


def _retrieve(entry: Download, path: Path, client: Client, failures: Counter[str]) -> str:
    """Save a file from the first address that gives it, and return that address's host."""
    if path.exists():
        return ""
    causes = {}
    for url in sorted(entry.urls, key=lambda url: failures[urlsplit(url).netloc]):
        host = urlsplit(url).netloc
        try:
            client.save(url, path, entry.checksum)
        except InputError as error:
            failures[host] += 1
            causes[url] = f"{url}: {error}"
        else:
            return host
    raise InputError("; ".join(causes.values()))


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
