"""Fetch one file from a host that may throttle, break off, or answer with something else."""

import hashlib
import sys
import zipfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from time import sleep
from urllib.parse import urlsplit

import requests
from tqdm import tqdm
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from emohelp.errors import InputError

TIMEOUT = (4, 30)  # seconds to connect, and to wait for the next bytes
PAUSES = (2, 4, 8, 16, 32)  # between tries; together they outlast a limit of requests a minute
LONGEST_WAIT = 600
_PASSING = {408, 425, 429, 500, 502, 503, 504}
_LARGE = 1 << 22


class _Passing(InputError):
    """A failure that may not happen again. ``wait`` is the seconds that the host asks for."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Client(requests.Session):
    """Keeps its connections open, and says who it is."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"emohelp/{version('emohelp')} {self.headers['User-Agent']!s}"
        self.headers["Accept-Encoding"] = "identity"  # ranges count the file's own bytes
        self._answered: set[str] = set()

    def save(self, url: str, path: Path, checksum: str) -> None:
        """Make ``path`` the checked file, or raise. What has arrived is kept for the next call."""
        host = urlsplit(url).netloc
        part = path.with_name(f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.part")
        failures, furthest, spoiled = 0, _size(part), False
        while True:
            try:
                self._receive(url, part, path.name)
                if not (fault := _fault(part, path.suffix, checksum)):
                    part.replace(path)
                    return
                part.unlink()
                if spoiled:
                    raise InputError(fault)
                spoiled = True  # once may be the line's doing, or an old part's
                continue
            except _Passing as error:
                cause, wait = str(error), error.wait
            except requests.RequestException as error:
                cause, wait = _cause(error), 0
            if _size(part) > furthest:
                failures, furthest = 0, _size(part)
            # A machine with no network should not wait a minute for each corpus.
            if failures == (len(PAUSES) if host in self._answered else 1):
                raise InputError(cause)
            if wait > LONGEST_WAIT:
                raise InputError(f"{cause}; try again in {wait / 60:.0f} minutes")
            wait = max(wait, PAUSES[failures])
            tqdm.write(f"{host}: {cause}; trying again in {wait:.0f} s", file=sys.stderr)
            sleep(wait)
            failures += 1

    def _receive(self, url: str, part: Path, name: str) -> None:
        have = _size(part)
        headers = {"Range": f"bytes={have}-"} if have else {}
        with self.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
            self._answered.add(urlsplit(url).netloc)
            if have and response.status_code == 416:
                return  # there is no more; the checks will tell whether this is all
            _check_status(response)
            have *= response.status_code == 206  # a host may ignore the range
            total = have + int(response.headers.get("Content-Length", 0))
            bar = tqdm(
                desc=name,
                total=total or None,
                initial=have,
                unit="B",
                unit_scale=True,
                leave=False,
                disable=total < _LARGE and not name.endswith(".zip"),
            )
            with bar, part.open("ab" if have else "wb") as file:
                for chunk in response.iter_content(1 << 14):
                    bar.update(file.write(chunk))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _check_status(response: requests.Response) -> None:
    status, wait = f"{response.status_code} {response.reason}", 0.0
    with suppress(InvalidHeader):
        wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    if response.status_code in _PASSING or (wait and not response.ok):
        raise _Passing(status, wait)
    if not response.ok:
        raise InputError(status)


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was not accepted"
    return "it timed out" if "timed out" in str(error) else "the connection failed"


def _fault(part: Path, suffix: str, checksum: str) -> str:
    """Why a file is not the one that was asked for, or nothing."""
    algorithm, _, expected = checksum.partition(":")
    with part.open("rb") as file:
        head = file.read(200).lstrip().lower()
        if head.startswith(b"version https://git-lfs"):
            return "it sent a Git LFS pointer in place of the file"
        if head.startswith((b"<!doctype", b"<html", b"<?xml")):
            return "it sent a web page in place of the file"
        file.seek(0)
        if expected and hashlib.file_digest(file, algorithm).hexdigest() != expected:
            return f"its {algorithm} checksum is not the makers'"
    return (
        "it is not a sound zip archive" if suffix == ".zip" and not zipfile.is_zipfile(part) else ""
    )
