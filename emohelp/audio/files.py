"""Recordings and arrays as mono samples at 16 kHz. What is wrong with a recording is said here."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import av
import numpy as np
import soxr

from emohelp.audio import RATE
from emohelp.audio.decoding import EXTENSIONS, Decoder, as_floats
from emohelp.audio.endings import CUT_OFF
from emohelp.errors import InputError

VERSION = 2
"""Raised whenever a file decodes to other samples than before, so that caches are renewed."""
MAX_HOURS = 2
"""The most that one call of :func:`read` returns. Longer files are read in spans."""

_OVERSHOOT = 0.05  # seconds by which a span may pass the end, as rounded times do
_INVERTED = -0.5  # a channel that correlates with the loudest below this is wired the wrong way


def find_audio(paths: Iterable[str | Path]) -> list[Path]:
    """Replace each folder by the audio and video files anywhere below it.

    Parameters
    ----------
    paths : iterable of str or Path
        Files, which are kept whatever their names, and folders.

    Returns
    -------
    list of Path
        Each folder's files are sorted. A folder with none is kept, so that reading reports it.

    Examples
    --------
    >>> [path.name for path in find_audio(["call.wav", "talk.mp4"])]
    ['call.wav', 'talk.mp4']
    """
    found = []
    for path in map(Path, paths):
        inside = [path]
        if path.is_dir():
            inside = sorted(
                file
                for file in path.rglob("*")
                if file.suffix.lower() in EXTENSIONS
                and not file.name.startswith("._")  # macOS's metadata, not audio
                and not file.is_dir()
            )
        found += inside or [path]
    return found


def read(
    path: str | Path,
    *,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
) -> np.ndarray:
    """Read a recording, or the sound of a video.

    Parameters
    ----------
    path : str or Path
        A local file in any format that FFmpeg decodes.
    start, end : float, optional
        The span to read, in seconds. By default, all of it.
    channel : int, optional
        Counted from 1. By default all are averaged, an inverted one after turning it over.

    Returns
    -------
    ndarray of float32, shape (samples,)
        Mono at 16 kHz, with full scale at 1.

    Raises
    ------
    InputError
        If the file is unreadable or cut off, or lacks the span or the channel.

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/call.wav", np.zeros((24000, 2)), 8000)
    ...     read(f"{folder}/call.wav", start=1, end=1.5, channel=2).shape
    (8000,)
    """
    with _opened(path) as decoder:
        if channel is not None and not 1 <= channel <= decoder.channels:
            raise InputError(f"it has {decoder.channels} channel(s), so no channel {channel}")
        mixer = _Mixer(decoder.channels if channel is None else 1)
        samples = _read(decoder, start, end, channel, mixer)
    if mixer.turn_inverted():  # known only at the end, and too rare to hold every channel for
        del samples
        with _opened(path) as decoder:
            return _read(decoder, start, end, channel, mixer)
    return samples


def channel_count(path: str | Path) -> int:
    """Count a recording's channels.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    int

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/call.wav", np.zeros((24000, 2)), 8000)
    ...     channel_count(f"{folder}/call.wav")
    2
    """
    with _opened(path) as decoder:
        return decoder.channels


def coding(path: str | Path) -> tuple[str, str]:
    """Name a recording's format and codec, as FFmpeg does.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    format, codec : str

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/call.wav", np.zeros(24000), 8000, "ULAW")
    ...     coding(f"{folder}/call.wav")
    ('wav', 'pcm_mulaw')
    """
    with _opened(path) as decoder:
        return decoder.format, decoder.codec


def duration(path: str | Path) -> float:
    """Measure a recording by decoding its end, since a header can be wrong or missing.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    float
        Seconds.

    Examples
    --------
    >>> import soundfile, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(f"{folder}/call.wav", np.zeros((24000, 2)), 8000)
    ...     duration(f"{folder}/call.wav")
    3.0
    """
    with _opened(path) as decoder:
        return decoder.length()


def from_array(samples: np.ndarray, rate: int) -> np.ndarray:
    """Convert samples as :func:`read` converts a file's.

    Parameters
    ----------
    samples : ndarray, shape (frames,) or (frames, channels)
        Floats, int16 or int32. Other integers are refused, since their full scale is unknown.
    rate : int
        Their sample rate in Hz.

    Returns
    -------
    ndarray of float32, shape (samples,)
        Mono at 16 kHz, with full scale at 1.

    Examples
    --------
    >>> from_array(np.array([[16384, 0], [8192, 0]], np.int16), 16000)
    array([0.25 , 0.125], dtype=float32)
    """
    samples = np.asarray(samples)
    if samples.dtype.kind != "f" and samples.dtype not in (np.int16, np.int32):
        raise InputError(f"invalid samples of type {samples.dtype}; pass floats, int16 or int32")
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and not 1 <= samples.shape[1] <= 8):
        raise InputError(f"invalid shape {samples.shape}; pass (frames,) or (frames, channels)")
    _check_extent(len(samples), rate)
    block = as_floats(samples if samples.ndim == 2 else samples[:, None])
    mixer = _Mixer(block.shape[1])
    mono = mixer.mix(block)
    if mixer.turn_inverted():
        mono = mixer.mix(block)
    return mono if rate == RATE else soxr.resample(mono, rate, RATE)


@contextmanager
def _opened(name: str | Path) -> Iterator[Decoder]:
    path = Path(name)
    try:
        if path.is_dir():
            raise InputError("this folder holds no audio files")
        if not path.stat().st_size:  # also a pipe or a device, which could be waited on for ever
            raise InputError("the file is empty; copy or download it again")
        try:
            decoder = Decoder(path)
        except av.FFmpegError:
            raise InputError(_why_unreadable(path)) from None
        with closing(decoder):
            yield decoder
    except av.FFmpegError:
        raise InputError(f"{name}: {CUT_OFF}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}; check the path") from None


def _why_unreadable(path: Path) -> str:
    if path.stat().st_size < 1024 and b"git-lfs" in path.read_bytes():
        return "this is a Git LFS pointer, not audio; run 'git lfs pull' in its repository"
    return "it is not audio, has no samples or is cut off; copy it again, or convert it to WAV"


def _check_extent(frames: float, rate: int) -> None:
    if not 8000 <= rate <= 384_000:
        raise InputError(f"invalid sample rate {rate} Hz; speech needs 8000 to 384000 Hz")
    if frames > MAX_HOURS * 3600 * rate:
        raise InputError(f"too long: the limit is {MAX_HOURS} hours; cut it into parts")


class _Mixer:
    """Averages channels, and notes meanwhile whether some cancel each other."""

    def __init__(self, channels: int) -> None:
        self.weights = np.full(channels, 1 / channels, np.float32)
        self.scatter = np.zeros((channels, channels))

    def mix(self, block: np.ndarray) -> np.ndarray:
        if not np.isfinite(block).all():
            raise InputError("invalid samples (NaN or infinity); export the recording again")
        if len(self.weights) == 1:
            return np.ascontiguousarray(block[:, 0])
        for first in range(0, len(block), 1 << 16):
            part = block[first : first + (1 << 16)].T.astype(float, order="C")
            part -= part.mean(axis=1, keepdims=True)
            self.scatter += part @ part.T
        return block @ self.weights

    def turn_inverted(self) -> bool:
        """From now on turn over the channels that cancelled, and say whether there were any."""
        power = self.scatter.diagonal()
        inverted = self.scatter[power.argmax()] < _INVERTED * np.sqrt(power * power.max())
        self.weights[inverted != inverted[0]] *= -1
        return bool(inverted.any())


def _read(
    decoder: Decoder, start: float | None, end: float | None, channel: int | None, mixer: _Mixer
) -> np.ndarray:
    rate = decoder.rate
    # Block by block into a buffer that grows in place: an hour at 96 kHz never sits in memory.
    samples = bytearray()
    resampler = soxr.ResampleStream(rate, RATE, 1) if rate != RATE else None
    for block in _span(decoder, start or 0, end):
        mono = mixer.mix(block if channel is None else block[:, channel - 1 : channel])
        samples += (resampler.resample_chunk(mono) if resampler else mono).data
    if resampler:
        samples += resampler.resample_chunk(np.zeros(0, np.float32), last=True).data
    return np.frombuffer(samples, np.float32)


def _span(decoder: Decoder, start: float, end: float | None) -> Iterator[np.ndarray]:
    rate = decoder.rate
    if not 0 <= start <= (start if end is None else end) < np.inf:
        raise InputError(f"the span {start}-{end} s is outside it, or ends before it starts")
    first, last = round(start * rate), None if end is None else round(end * rate)
    _check_extent((decoder.known_length * rate if last is None else 0) - first, rate)
    decoder.skip_towards(start)
    at = decoder.position
    for block in decoder.blocks():
        yield block[max(first - at, 0) : None if last is None else max(last - at, 0)]
        at += len(block)
        _check_extent((at if last is None else min(at, last)) - first, rate)
        if last is not None and at >= last:
            return
    if first > at or (last or 0) > at + _OVERSHOOT * rate:
        raise InputError(f"the span {start}-{end} s is outside its {at / rate:.2f} s")
