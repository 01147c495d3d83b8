"""Where a WAV, CAF or Ogg file should end. FFmpeg reads past a wrong ending and does not tell."""

import re
from pathlib import Path
from typing import BinaryIO

from emohelp.errors import InputError

CUT_OFF = "the file is cut off or damaged; copy or download it again"
_UNKNOWN_SIZE = 0x7FFF0000  # a recorder that streams writes a size of at least this, or 0
_LONGEST_PAGE = 65307


def outruns_header(path: Path, kind: str, first_byte: int | None) -> bool:
    """Whether a WAV's samples go on past the size in its header, as after a recorder's crash.

    ``kind`` is FFmpeg's name of the format, and ``first_byte`` is where it found the first samples.
    Raises InputError for a file that ends too soon.
    """
    if kind not in ("wav", "w64", "caf", "ogg") or first_byte is None:
        return kind == "wav"  # an RF64 whose size is 0 yields no samples at first
    size = path.stat().st_size
    with path.open("rb") as file:
        if kind == "ogg":
            if _is_partial(_last_page(file)):
                raise InputError(CUT_OFF)
            return False
        stated = _stated_bytes(file, kind, first_byte)
        left = size - first_byte - stated
        if left < -1 and stated:
            raise InputError(CUT_OFF)
        if left <= 256 or _is_tag(_at(file, size - left, 32), kind, left):
            return False
    if kind != "wav" and stated:  # only in a WAV can FFmpeg be told to read on
        raise InputError(CUT_OFF)
    return kind == "wav"


def is_chained(path: Path) -> bool:
    """Whether an Ogg file ends in another stream than it starts with, so that its clock restarts."""
    with path.open("rb") as file:
        return _last_page(file)[14:18] != _at(file, 14, 4)


def _at(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


def _stated_bytes(file: BinaryIO, kind: str, first_byte: int) -> int:
    """The size of the samples according to the header; 0 if its writer did not know."""
    form = _at(file, 0, 4)
    if kind == "w64":
        stated = int.from_bytes(_at(file, first_byte - 8, 8), "little") - 24
    elif kind == "caf":
        stated = int.from_bytes(_at(file, first_byte - 12, 8), "big") - 4
    elif form in (b"RF64", b"BW64"):
        stated = int.from_bytes(_at(file, 28, 8), "little")
    else:
        stated = int.from_bytes(
            _at(file, first_byte - 4, 4), "big" if form == b"RIFX" else "little"
        )
        return stated if stated < _UNKNOWN_SIZE else 0
    return stated if 0 < stated < 1 << 62 else 0


def _is_tag(after: bytes, kind: str, left: int) -> bool:
    if kind == "w64":
        return 24 <= int.from_bytes(after.lstrip(b"\0")[16:24], "little") <= left
    chunk = re.match(rb"\0?[\w ]{4}(.{4})", after, re.DOTALL)
    fits = chunk is not None and int.from_bytes(chunk[1], "little") <= left
    return fits or after.lstrip(b"\0").startswith((b"ID3", b"APETAGEX"))


def _last_page(file: BinaryIO) -> bytes:
    tail = _at(file, max(file.seek(0, 2) - _LONGEST_PAGE, 0), _LONGEST_PAGE)
    return tail[max(tail.rfind(b"OggS\0"), 0) :]


def _is_partial(page: bytes) -> bool:
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
