"""Decode files and accept arrays. Everything that is wrong with a recording is said here."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr

from emohelp.audio import RATE
from emohelp.errors import InputError

MAX_HOURS = 2
EXTENSIONS = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".sph", ".aif", ".aiff", ".au"}
# Listed from folders too, so that they are reported and not passed over in silence.
UNREADABLE_EXTENSIONS = {".m4a", ".aac", ".mp4", ".wma", ".amr", ".webm"}
_BLOCK = 1 << 18
_CUT_OFF = "the file is cut off or damaged; copy or download it again"


def find_audio(paths: Iterable[str | Path]) -> list[Path]:
    """The given files, with each folder replaced by the recordings anywhere below it."""
    found = []
    for path in map(Path, paths):
        inside = [path]
        if path.is_dir():
            inside = sorted(
                file
                for file in path.rglob("*")
                if file.suffix.lower() in EXTENSIONS | UNREADABLE_EXTENSIONS
                and not file.name.startswith("._")  # macOS's metadata, not audio
                and not file.is_dir()
            )
        found += inside or [path]  # reading an empty folder reports it
    return found


def read(
    path: str | Path,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
) -> np.ndarray:
    """Read a recording as mono float32 at 16 kHz.

    ``start`` and ``end`` are seconds. ``channel`` counts from 1; by default all are averaged.
    """
    try:
        with _open(Path(path)) as file:
            return _decode(file, start, end, channel)
    except soundfile.LibsndfileError:
        raise InputError(f"{path}: {_CUT_OFF}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None


def from_array(samples: np.ndarray, rate: int) -> np.ndarray:
    """Convert samples of shape (frames,) or (frames, channels) to mono float32 at 16 kHz.

    Signed 16- and 32-bit integers are scaled to [-1, 1). Other integers are refused, since their
    full scale is unknown.
    """
    samples = np.asarray(samples)
    if samples.dtype in (np.int16, np.int32):
        samples = samples / -float(np.iinfo(samples.dtype).min)
    if samples.dtype.kind != "f":
        raise InputError(f"invalid samples of type {samples.dtype}; pass floats, int16 or int32")
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and not 1 <= samples.shape[1] <= 8):
        raise InputError(f"invalid shape {samples.shape}; pass (frames,) or (frames, channels)")
    _check_extent(len(samples), rate)
    mono = _mix(samples.astype(np.float32, copy=False))
    return mono if rate == RATE else soxr.resample(mono, rate, RATE)


def _check_extent(frames: int, rate: int) -> None:
    if not 8000 <= rate <= 192_000:
        raise InputError(f"invalid sample rate {rate} Hz; speech needs 8000 to 192000 Hz")
    if frames > MAX_HOURS * 3600 * rate:
        raise InputError(f"too long: the limit is {MAX_HOURS} hours; cut it into parts")


def _mix(block: np.ndarray) -> np.ndarray:
    if not np.isfinite(block).all():
        raise InputError("invalid samples (NaN or infinity); export the recording again")
    if block.ndim == 1:
        return np.ascontiguousarray(block)
    return block @ np.full(block.shape[1], 1 / block.shape[1], np.float32)


def _open(path: Path) -> soundfile.SoundFile:
    if path.is_dir():
        raise InputError("this folder holds no audio files")
    with path.open("rb") as raw:
        head = raw.read(1024)
    try:
        file = soundfile.SoundFile(path)
    except (soundfile.LibsndfileError, TypeError):  # TypeError: headerless .raw
        raise InputError(_why_unreadable(head)) from None
    if _is_cut_off(file, head):
        file.close()
        raise InputError(_CUT_OFF)
    return file


def _why_unreadable(head: bytes) -> str:
    if not head:
        return "the file is empty; copy or download it again"
    if head.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not audio; run 'git lfs pull' in its repository"
    if head[4:8] == b"ftyp":
        return "MP4/AAC (.m4a) audio cannot be read; convert it: ffmpeg -i IN.m4a OUT.wav"
    if head.startswith(b"NIST_1A") and b"shorten" in head:
        return "shorten-compressed SPHERE cannot be read; convert it: sph2pipe -f wav IN OUT.wav"
    if head.startswith((b"RIFF", b"fLaC", b"OggS", b"NIST_1A")):
        return _CUT_OFF
    return "not a readable audio format; convert it to WAV or FLAC"


def _is_cut_off(file: soundfile.SoundFile, head: bytes) -> bool:
    """libsndfile reads what is left of a cut-off file, and only notes the loss in its log."""
    if promised := re.search(rb"^sample_count -i (\d+)", head, re.MULTILINE):
        return int(promised[1]) > file.frames * file.channels
    if sizes := re.search(r"(?:data|SSND) : (\d+) \(should be (\d+)\)", file.extra_info):
        # A recorder that streams cannot know the size, and writes a huge one instead.
        return int(sizes[2]) + 1 < int(sizes[1]) < 0x7FFF0000
    return file.format == "OGG" and (
        file.frames == np.iinfo(np.int64).max or "lacks an end-of-stream" in file.extra_info
    )


def _decode(
    file: soundfile.SoundFile, start: float | None, end: float | None, channel: int | None
) -> np.ndarray:
    rate = file.samplerate
    first = round((start or 0) * rate)
    last = file.frames if end is None else round(end * rate)
    if first > min(last, file.frames) or last > file.frames + rate // 20:
        raise InputError(f"the span {start}-{end} s is outside its {file.frames / rate:.2f} s")
    if channel is not None and not 1 <= channel <= file.channels:
        raise InputError(f"it has {file.channels} channel(s), so no channel {channel}")
    frames = min(last, file.frames) - first
    _check_extent(frames, rate)
    if first:
        file.seek(first)

    # Block by block, so that an hour at 96 kHz in stereo never sits in memory.
    resampler = soxr.ResampleStream(rate, RATE, 1)
    samples = np.empty(frames * RATE // rate + 2, np.float32)
    filled, left, finished = 0, frames, frames == 0
    while not finished:
        block = file.read(min(_BLOCK, left), dtype="float32", always_2d=True)
        left -= len(block)
        finished = left == 0 or len(block) == 0
        mono = _mix(block if channel is None else block[:, channel - 1])
        if rate != RATE:
            mono = resampler.resample_chunk(mono, last=finished)
        samples[filled : filled + len(mono)] = mono
        filled += len(mono)
    # An MP3 without a length tag only estimates its length.
    if left and (file.format != "MP3" or left > frames // 10):
        raise InputError(_CUT_OFF)
    return samples[:filled]
