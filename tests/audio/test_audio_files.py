import http.server
import io
import os
import struct
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
import soundfile
import soxr

from emohelp.audio import decoding, files
from emohelp.errors import InputError

# name: (container, coding), written by libsndfile, which shares no code with the decoder
SNDFILE = {
    **{f"{kind}.wav": ("WAV", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT")},
    **{f"{kind}.wav": ("WAV", kind) for kind in ("DOUBLE", "ULAW", "ALAW")},
    "16.FLAC": ("FLAC", "PCM_16"),
    "24.flac": ("FLAC", "PCM_24"),
    "a.sph": ("NIST", "PCM_16"),
    "a.rf64": ("RF64", "PCM_16"),
    "a.w64": ("W64", "PCM_16"),
    "a.au": ("AU", "PCM_16"),
    "a.aiff": ("AIFF", "PCM_16"),
    "a.caf": ("CAF", "PCM_16"),
}
LOSSY = {
    "gsm.wav": ("WAV", "GSM610"),
    "ima.wav": ("WAV", "IMA_ADPCM"),
    "ms.wav": ("WAV", "MS_ADPCM"),
    "a.ogg": ("OGG", "VORBIS"),
    "a.opus": ("OGG", "OPUS"),
    "a.mp3": ("MP3", "MPEG_LAYER_III"),
}
# name: (container, codec, the container's options), written by FFmpeg
FFMPEG = {
    "a.m4a": ("ipod", "aac", {"movflags": "faststart"}),
    "alac.m4a": ("ipod", "alac", {}),
    "video.mp4": ("mp4", "aac", {"movflags": "faststart"}),
    "video.mkv": ("matroska", "flac", {}),
    "a.webm": ("webm", "libopus", {}),
    "browser.wav": ("webm", "libopus", {"live": "1"}),
    "g722.wav": ("wav", "g722", {}),
    "a.aac": ("adts", "aac", {}),
    "a.wma": ("asf", "wmav2", {}),
}


def sweep(seconds=8.0, rate=16000):
    """No two parts of it are alike, so a misplaced span shows."""
    time = np.arange(int(seconds * rate)) / rate
    return 0.4 * np.sin(2 * np.pi * (200 * time + 400 * time**2 / seconds))


def encode(target, samples, container, codec, options=None, *, rate=16000, video=0, pause=0):
    with av.open(target, "w", format=container, options=options or {}) as out:
        sound = out.add_stream(codec, rate=rate, layout="mono")
        sound.cctx.bit_rate = 48000
        if video:
            picture = out.add_stream("mpeg4", rate=2, width=32, height=32)
            for _ in range(2 * video):
                black = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                out.mux(picture.encode(black))
            out.mux(picture.encode())
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        packets = [*sound.encode(frame), *sound.encode()]
        for packet in packets[len(packets) // 2 :] if pause else []:
            packet.pts = packet.dts = packet.pts + int(pause / packet.time_base)
        out.mux(packets)


def write(folder, name, samples=None):
    samples = sweep() if samples is None else samples
    if name in FFMPEG:
        encode(str(folder / name), samples, *FFMPEG[name], video=8 * name.startswith("video"))
    else:
        container, coding = {**SNDFILE, **LOSSY}[name]
        soundfile.write(folder / name, samples, 16000, coding, format=container)
    return folder / name


def likeness(samples, truth):
    """The correlation at the best of the delays that a codec may add."""
    middle = truth[3000:-3000]
    products = np.correlate(samples[: len(truth)][:14000], middle[:8000])
    found = samples[products.argmax() :][: len(middle)]
    return np.corrcoef(found, middle)[0, 1]


@pytest.mark.parametrize("name", SNDFILE)
def test_lossless_files_give_exactly_libsndfiles_floats(tmp_path, name):
    path = write(tmp_path, name, np.random.default_rng(0).uniform(-1, 1, (70001, 2)))
    truth = soundfile.read(path, dtype="float32")[0]
    assert np.array_equal(files.read(path), truth @ np.float32([0.5, 0.5]))
    assert np.array_equal(files.read(path, start=3, end=4, channel=2), truth[48000:64000, 1])
    assert (files.channel_count(path), files.duration(path)) == (2, 70001 / 16000)


@pytest.mark.parametrize("name", [*LOSSY, *FFMPEG])
def test_compressed_audio_and_video_are_read_whole_and_in_spans(tmp_path, capfd, name):
    path = write(tmp_path, name)
    whole = files.read(path)
    assert len(whole) / 16000 == pytest.approx(8, abs=0.15) and likeness(whole, sweep()) > 0.97
    assert files.duration(path) == pytest.approx(len(whole) / 16000, abs=0.07)
    for start in (0.5, 3.217, 6.5):
        span, first = files.read(path, start=start, end=start + 1), round(start * 16000)
        # WebM, Matroska and WMA keep their times in milliseconds.
        shifts = range(-32, 33) if name.endswith(("webm", "mkv", "wma", "browser.wav")) else [0]
        assert min(np.abs(span - whole[first + s :][:16000])[99:-99].max() for s in shifts) < 0.03
    assert files.find_audio([tmp_path]) == [path] and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 96000])
def test_any_rate_gives_the_same_sound(tmp_path, rate):
    soundfile.write(tmp_path / "a.wav", sweep(rate=rate), rate)
    assert np.abs(files.read(tmp_path / "a.wav") - sweep())[300:-300].max() < 1e-3


@pytest.mark.parametrize(
    ("name", "coding"), [("a.ulaw", "ULAW"), ("a.al", "ALAW"), ("a.gsm", "GSM610")]
)
def test_an_exchanges_headerless_files_are_8_khz(tmp_path, name, coding):
    soundfile.write(tmp_path / name, sweep(rate=8000), 8000, coding, format="RAW")
    assert np.corrcoef(files.read(tmp_path / name), sweep())[0, 1] > 0.97


@pytest.mark.parametrize("size", [0, 2, 32000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_whose_sizes_were_never_updated_is_read_whole(tmp_path, size):
    path = write(tmp_path, "PCM_16.wav")
    truth, content = files.read(path), bytearray(path.read_bytes())
    content[4:8] = struct.pack("<I", size and min(size + 36, 0xFFFFFFFF))
    content[40:44] = struct.pack("<I", size)
    path.write_bytes(content)
    assert np.array_equal(files.read(path), truth) and files.duration(path) == 8
    assert np.array_equal(files.read(path, start=6, end=7), truth[96000:112000])


@pytest.mark.parametrize(
    "tag",
    [
        b"LIST"
        + struct.pack("<I", 4012)
        + b"INFOINAM"
        + struct.pack("<I", 4000)
        + b"K\xf6ln" * 1000,
        b"ID3\3\0\0\0\0\x10\0" + bytes(2048),
    ],
    ids=["Latin-1 title", "ID3"],
)
def test_tags_after_the_samples_are_not_sound(tmp_path, tag):
    path = write(tmp_path, "PCM_16.wav")
    truth = files.read(path)
    path.write_bytes(path.read_bytes() + tag)
    assert np.array_equal(files.read(path), truth)


@pytest.mark.parametrize(
    ("container", "codec"),
    [("flac", "flac"), ("wav", "pcm_s16le"), ("au", "pcm_s16be")],
)
def test_a_file_written_to_a_pipe_is_read_whole(tmp_path, container, codec):
    class Pipe:
        write = (content := io.BytesIO()).write

    encode(Pipe(), sweep(), container, codec)
    (path := tmp_path / "piped").write_bytes(Pipe.content.getvalue())
    assert np.abs(files.read(path) - sweep()).max() < 1e-4 and files.duration(path) == 8
    assert np.abs(files.read(path, start=5, end=6) - sweep()[80000:96000]).max() < 1e-4


@pytest.fixture(scope="module")
def untagged_mp3(tmp_path_factory):
    """Variable bit rate, loud at first, and no Xing frame: a guess at its length is far too low."""
    samples = sweep(60)
    samples[:48000] = np.random.default_rng(0).uniform(-0.5, 0.5, 48000)
    path = tmp_path_factory.mktemp("mp3") / "vbr.mp3"
    soundfile.write(path, samples, 16000, bitrate_mode="VARIABLE", compression_level=0.5)
    with av.open(str(path)) as tagged:
        packets = [bytes(packet) for packet in tagged.demux()]
    path.write_bytes(b"".join(packets))
    return path


def test_a_variable_rate_mp3_with_no_length_tag_is_read_whole(untagged_mp3):
    assert len(files.read(untagged_mp3)) / 16000 == pytest.approx(60, abs=0.15)
    assert files.duration(untagged_mp3) == len(files.read(untagged_mp3)) / 16000


def test_a_late_span_of_an_mp3_is_exact_and_decodes_no_more(untagged_mp3, monkeypatch):
    whole, frames, convert = files.read(untagged_mp3), [], decoding._array
    monkeypatch.setattr(decoding, "_array", lambda frame: frames.append(1) or convert(frame))
    for start in (4, 30, 57):
        frames.clear()
        span = files.read(untagged_mp3, start=start, end=start + 1)
        assert np.abs(span - whole[start * 16000 :][:16000]).max() < 1e-6
        assert len(frames) * 576 < 6 * 16000


def test_joined_mp3s_of_two_rates_are_read_whole(tmp_path):
    for rate in (16000, 44100):
        encode(str(tmp_path / f"{rate}.mp3"), sweep(4, rate), "mp3", "libmp3lame", rate=rate)
    joined = (tmp_path / "16000.mp3").read_bytes() + (tmp_path / "44100.mp3").read_bytes()
    (tmp_path / "both.mp3").write_bytes(joined)
    assert len(files.read(tmp_path / "both.mp3")) / 16000 == pytest.approx(8, abs=0.25)


def test_a_pause_in_a_browsers_recording_keeps_later_times_right(tmp_path):
    encode(str(tmp_path / "a.webm"), sweep(), "webm", "libopus", pause=3)
    samples = files.read(tmp_path / "a.webm")
    assert len(samples) / 16000 == pytest.approx(11, abs=0.05) and not samples[70000:100000].any()


@pytest.mark.parametrize("size", [0, 32000])
def test_an_rf64_whose_size_was_never_updated_is_read_whole(tmp_path, size):
    content = bytearray((path := write(tmp_path, "a.rf64")).read_bytes())
    struct.pack_into("<Q", content, 28, size)
    path.write_bytes(content)
    assert len(files.read(path)) == 128000


@pytest.mark.parametrize(("name", "place", "form"), [("a.w64", 16, "<Q"), ("a.caf", 4, ">Q")])
def test_other_stale_sizes_do_not_shorten_a_file_unsaid(tmp_path, name, place, form):
    content = bytearray((path := write(tmp_path, name)).read_bytes())
    struct.pack_into(form, content, content.index(b"data") + place, 32000)
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        files.read(path)


@pytest.mark.parametrize("name", ["a.ogg", "a.opus"])
def test_joined_oggs_are_read_whole_and_in_spans(tmp_path, name):
    parts = [write(tmp_path, name, part).read_bytes() for part in (sweep(), sweep(5)[::-1])]
    (path := tmp_path / name).write_bytes(b"".join(parts))
    whole = files.read(path)
    assert [len(whole) / 16000, files.duration(path)] == pytest.approx([13, 13], abs=0.1)
    assert np.abs(files.read(path, start=10, end=11) - whole[160000:176000])[99:-99].max() < 1e-3


def test_a_video_may_outlast_its_sound(tmp_path):
    encode(str(tmp_path / "a.mkv"), sweep(3), "matroska", "flac", video=9)
    assert len(files.read(tmp_path / "a.mkv")) == 48000 and files.duration(tmp_path / "a.mkv") == 3


@pytest.mark.parametrize("name", [*SNDFILE, *LOSSY, "a.m4a", "alac.m4a", "a.webm", "g722.wav"])
def test_a_cut_off_file_is_refused(tmp_path, name):
    path = write(tmp_path, name, np.random.default_rng(0).uniform(-0.5, 0.5, 80000))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    for attempt in (files.read, files.duration):
        with pytest.raises(InputError, match=rf"{name}: .*cut off"):
            attempt(path)


@pytest.mark.parametrize("gain", [-1, -0.8, -1.3])
def test_an_inverted_channel_does_not_cancel_the_other(tmp_path, gain):
    stereo = np.column_stack([sweep(), gain * sweep()])
    soundfile.write(tmp_path / "a.wav", stereo, 16000)
    for samples in (files.read(tmp_path / "a.wav"), files.from_array(stereo, 16000)):
        assert np.abs(samples - (1 - gain) / 2 * sweep()).max() < 1e-4


def test_arrays_are_scaled_mixed_and_resampled():
    whole = np.round(sweep(1, 48000) * 32768).astype(np.int16)
    truth = soxr.resample(whole / 32768, 48000, 16000)
    assert files.from_array(np.column_stack([whole, 0 * whole]), 48000) == pytest.approx(
        truth / 2, abs=1e-5
    )


@pytest.mark.parametrize(
    ("samples", "rate"),
    [
        ([0.1, np.nan], 16000),
        (np.ones(9, np.uint8), 16000),
        (np.ones((2, 900)), 16000),
        ([0.1], 16),
    ],
)
def test_invalid_arrays_are_refused(samples, rate):
    with pytest.raises(InputError, match="invalid"):
        files.from_array(samples, rate)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": 9}, "outside its 8.00 s"),
        ({"start": 7, "end": 8.2}, "outside its 8.00 s"),
        ({"start": 3, "end": 2}, "outside"),
        ({"start": -1}, "outside"),
        ({"channel": 2}, "no channel 2"),
    ],
)
@pytest.mark.parametrize("name", ["PCM_16.wav", "16.FLAC", "a.mp3"])
def test_a_span_or_channel_that_is_not_there_is_refused(tmp_path, name, options, cause):
    with pytest.raises(InputError, match=cause.replace("8.00", r"8\.0\d")):
        files.read(write(tmp_path, name), **options)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
        (b"\0\0\0\x20ftypM4A " + bytes(400), "cut off"),
        (b"file,speaker\n" * 40, "convert"),
    ],
)
@pytest.mark.parametrize("name", ["a.wav", "a.mp3", "a.flac", "a.raw"])
def test_an_unreadable_file_is_named_with_its_cure(tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{advice}"):
        files.read(tmp_path / name)


def test_a_playlist_opens_no_other_file_and_no_address(tmp_path, monkeypatch):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    monkeypatch.chdir(tmp_path)
    other = write(tmp_path, "a.mp3")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a.mp3"
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{}\n#EXT-X-ENDLIST\n"
        lists = ["ffconcat version 1.0\nfile a.mp3\n", hls.format(other), hls.format(address)]
        for name in ("list.wav", "list.m3u8", "list.ffconcat"):
            for text in lists:
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match=name):
                    files.read(name)
        for name in (address, "concat:a.mp3|a.mp3", "file:a.mp3"):
            with pytest.raises(InputError, match="check the path"):
                files.read(name)
        server.shutdown()
    assert requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names")
@pytest.mark.parametrize("name", [b"12:30:05.wav", b"concat:a.wav", b"K\xf6ln.wav", b"%03d ?#.wav"])
def test_any_file_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "PCM_16.wav").rename(os.fsdecode(name))
    assert [len(files.read(path)) for path in files.find_audio(["."])] == [128000]


def test_a_recording_past_the_limit_is_refused_whole_and_read_in_spans(tmp_path):
    size = 3 * 3600 * 8000
    layout = struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000, 1, 8)
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout)
        file.write(b"data" + struct.pack("<I", size))
        file.truncate(size + 44)
    with pytest.raises(InputError, match="limit is 2 hours"):
        files.read(tmp_path / "long.wav")
    assert len(files.read(tmp_path / "long.wav", start=10000, end=10002)) == 32000


def test_memory_is_little_more_than_the_result(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros((48000 * 120, 2), np.int16), 48000)
    tracemalloc.start()
    samples = files.read(tmp_path / "a.wav")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * samples.nbytes + 4e6


def test_threads_read_the_same_spans(untagged_mp3):
    def span(start):
        return files.read(untagged_mp3, start=start, end=start + 1)

    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(span, range(20))), list(map(span, range(20))))


def test_reading_needs_none_of_the_slow_imports():
    code = "import sys, emohelp.audio.files; assert not {'pandas', 'scipy', 'sklearn'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
