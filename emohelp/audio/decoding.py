"""One file's samples as FFmpeg decodes them: at their own rate, from any point, none lost unsaid."""

import os
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np

from emohelp.audio import endings
from emohelp.errors import InputError

_SUFFIXES = (
    ".3g2 .3ga .3gp .3gpp .aa3 .aac .ac3 .adts .aif .aifc .aiff .al .alaw .amr .ape .asf .au .avi "
    ".awb .bwf .caf .dsf .dss .dts .dv .eac3 .f4a .f4v .flac .flv .g722 .gsm .m2ts .m4a .m4b .m4r "
    ".m4v .mka .mkv .mov .mp2 .mp3 .mp4 .mpc .mpeg .mpg .mpga .mts .mxf .nist .oga .ogg .ogv .oma "
    ".opus .qcp .ra .rf64 .rm .shn .sln .snd .sph .spx .tak .ts .tta .ul .ulaw .vob .voc .w64 .wav "
    ".wav49 .wave .weba .webm .wma .wmv .wv"
)
EXTENSIONS = frozenset(_SUFFIXES.split())
# A telephone exchange's G.711 files have no header, and FFmpeg would take them for 44.1 kHz.
_G711 = {".al": ".al", ".alaw": ".al", ".ul": ".ul", ".ulaw": ".ul"}

# By FFmpeg's names. The length that these formats state is right, in the first to the sample.
_EXACT = {"aiff", "ape", "au", "flac", "nistsphere", "tta", "wv"}
_STATE_LENGTH = _EXACT | {"asf", "caf", "matroska", "mov", "mp3", "ogg"}
# These keep a clock that may run on while nothing is recorded.
_CLOCKED = {"flv", "matroska", "mov", "mpegts"}
# In these the time of a place is known only by counting the packets before it, unless they hold PCM.
_COUNTED = {"aac", "ac3", "amr", "eac3", "g722", "gsm", "mp3", "w64", "wav"}

_RUN_UP = 1.0  # seconds decoded before a span, for a codec's state to settle
_SLACK = 0.2  # seconds by which codec delay and padding can move a stated time
_BLOCK = 1 << 16


class Decoder:
    """The main audio track of a local file. Use it once, inside ``contextlib.closing``.

    Attributes
    ----------
    format, codec : str
        FFmpeg's names.
    rate, channels : int
        Those of the first samples. Later ones that differ are converted.
    stated : float or None
        The length in seconds, where the file states it.
    position : int
        How many frames lie before the next block.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("rb")
        try:
            self._start()
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        """Release the file."""
        self._container.close()
        self._file.close()

    def _start(self, **options: str) -> None:
        suffix = self._path.suffix.lower()
        if suffix in _G711:
            suffix, options = _G711[suffix], {**options, "sample_rate": "8000"}
        if (
            suffix == ".wav"
        ):  # or FFmpeg searches the samples for other formats, at 10 times the cost
            options = {**options, "max_probe_packets": "0"}
        # FFmpeg gets an open file under a plain name, and no protocol with which to open another.
        self._file.seek(0)
        source = SimpleNamespace(
            name="input" + (suffix if suffix in EXTENSIONS else ""),
            read=self._file.read,
            seek=self._seek_bytes,
            tell=self._file.tell,
        )
        self._container = av.open(
            source,
            "r",
            container_options={**options, "protocol_whitelist": "none"},
        )
        if not self._container.streams.audio:
            raise InputError("it holds no audio track")
        self._stream = self._container.streams.best("audio") or self._container.streams.audio[0]
        if self._stream.cctx is None:
            raise InputError("its audio codec is unknown; export it as WAV or FLAC")
        self._stream.cctx.thread_count = 1
        self.format = self._container.format.name.split(",")[0]
        self.codec = self._stream.cctx.codec.canonical_name
        self._others_end = self._lost = 0.0
        self.stated: float | None = None

        packets = self._demux()
        first = next(packets)
        if not options.get("ignore_length") and endings.outruns_header(
            self._path, self.format, first.pos
        ):
            self._container.close()
            return self._start(ignore_length="1")
        frames = self._decode(chain([first], packets))
        if (frame := next(frames, None)) is None:
            raise av.EOFError(0, "no samples")
        self._frames = chain([frame], frames)
        self._origin = frame.time or 0.0
        self._layout = frame.layout
        self.rate, self.channels = frame.sample_rate, frame.layout.nb_channels
        self.stated = self._stated_length()
        self.position = 0

    def _seek_bytes(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):  # a wild size in a header; FFmpeg copes if it is told
            return -1

    def _stated_length(self) -> float | None:
        guessed = self._container.duration_estimation_method != "stream"
        if guessed or self.format not in _STATE_LENGTH:
            return None
        if self._stream.duration and self.format != "matroska":
            return float(self._stream.duration * self._stream.time_base)
        if self._container.duration and self.format == "matroska":
            return self._container.duration / av.time_base - self._origin
        return None

    @property
    def known_length(self) -> float:
        """Seconds, where they are known without decoding, or else 0."""
        return self._guessed_length if self._is_pcm else self.stated or 0

    @property
    def _guessed_length(self) -> float:
        return (self._container.duration or 0) / av.time_base

    @property
    def _is_pcm(self) -> bool:
        return self.codec.startswith("pcm_")

    def _demux(self) -> Iterator[av.Packet]:
        try:
            for packet in self._container.demux():
                if packet.stream is self._stream:
                    yield packet
                elif packet.pts is not None:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._others_end = max(self._others_end, end)
        except av.InvalidDataError:
            if not self.stated:  # otherwise the length shows whether any sound was lost
                raise

    def _decode(self, packets: Iterator[av.Packet]) -> Iterator[av.AudioFrame]:
        for packet in packets:
            try:
                yield from self._stream.decode(packet)
            except av.FFmpegError:  # one bad packet is often a tag, as between two joined MP3s
                self._lost += float((packet.duration or 0) * packet.time_base) or _SLACK / 4
                if self._lost > 5 * _SLACK:
                    raise InputError(endings.CUT_OFF) from None

    def skip_towards(self, seconds: float) -> None:
        """Move to a little before a time, where the format allows. ``position`` says where to."""
        if seconds <= 2 * _RUN_UP or (self.format == "ogg" and endings.is_chained(self._path)):
            return
        target = int((self._origin + seconds - _RUN_UP) / self._stream.time_base)
        with suppress(av.FFmpegError):
            if self.format in _COUNTED and not self._is_pcm:
                frames = self._decode(self._packets_from(target))
            else:
                self._container.seek(target, stream=self._stream)
                frames = self._decode(self._demux())
            next(frames, None)  # Vorbis and others misdate the first frame after a jump
            frame = next(frames, None)
            if frame and frame.time is not None and 0 <= frame.time - self._origin <= seconds:
                self._frames = chain([frame], frames)
                self.position = round((frame.time - self._origin) * self.rate)
                return
        self._container.close()
        self._start()

    def _packets_from(self, target: int) -> Iterator[av.Packet]:
        status = os.fstat(self._file.fileno())
        places, times = _index(self._path.absolute(), status.st_size, status.st_mtime_ns)
        number = max(bisect_right(times, target) - 1, 0)
        self._container.seek(places[number], unsupported_byte_offset=True)
        time = times[number]
        for packet in self._demux():
            packet.pts = packet.dts = time
            time += packet.duration or 0
            yield packet

    def blocks(self) -> Iterator[np.ndarray]:
        """Float32 samples of shape (frames, channels), from ``position`` to the end of the file.

        Raises InputError at the end, if that comes before the file says it should.
        """
        pending, count = [], 0
        for samples in self._arrays():
            pending.append(samples)
            count += len(samples)
            self.position += len(samples)
            if count >= _BLOCK:
                yield as_floats(np.concatenate(pending))
                pending, count = [], 0
        if pending:
            yield as_floats(np.concatenate(pending))
        reached = max(self.position / self.rate, self._others_end - self._origin)
        slack = 0 if self.format in _EXACT else _SLACK
        if reached + slack + 1e-3 < (self.stated or 0):
            raise InputError(endings.CUT_OFF)

    def length(self) -> float:
        """Seconds, found by decoding the end."""
        self.skip_towards(self._guessed_length)
        for _ in self.blocks():
            pass
        seconds = self.position / self.rate
        padded = self.stated and 0 < seconds - self.stated < _SLACK
        return self.stated if self.stated and padded else seconds

    def _arrays(self) -> Iterator[np.ndarray]:
        converters: dict[tuple[int, int], av.AudioResampler] = {}
        for frame in self._frames:
            if self.format in _CLOCKED and frame.time is not None:
                gap = round((frame.time - self._origin) * self.rate) - self.position
                for done in range(0, gap if gap > _SLACK * self.rate else 0, _BLOCK):
                    yield np.zeros_like(
                        _array(frame), shape=(min(_BLOCK, gap - done), self.channels)
                    )
            kind = frame.sample_rate, frame.layout.nb_channels
            if kind == (self.rate, self.channels):
                yield _array(frame)
                continue
            if kind not in converters:
                converters[kind] = av.AudioResampler(frame.format, self._layout, self.rate)
            frame.pts = None
            yield from map(_array, converters[kind].resample(frame))


def as_floats(samples: np.ndarray) -> np.ndarray:
    """Float32 samples, with the full scale of signed integers at 1."""
    if samples.dtype.kind == "i":
        return samples.astype(np.float32) / np.float32(-np.iinfo(samples.dtype).min)
    return samples.astype(np.float32, copy=False)


def _array(frame: av.AudioFrame) -> np.ndarray:
    samples: np.ndarray = frame.to_ndarray()
    if samples.dtype == np.uint8:
        samples = (samples ^ 0x80).view(np.int8)
    return samples.T if frame.format.is_planar else samples.reshape(frame.samples, -1)


@lru_cache(maxsize=32)
def _index(path: Path, size: int, modified: int) -> tuple[array, array]:
    """The byte and the time of about four packets a second, read once without decoding them."""
    places, times = array("q"), array("q")
    with closing(Decoder(path)) as decoder:
        step = int(0.25 / decoder._stream.time_base)
        for packet in decoder._container.demux(decoder._stream):
            if packet.pos is None or packet.pts is None:
                continue
            if not times or packet.pts >= times[-1] + step:
                places.append(packet.pos)
                times.append(packet.pts)
    return (places, times) if places else (array("q", [0]), array("q", [0]))
