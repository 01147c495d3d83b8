import shutil
import struct

import numpy as np
import pytest
import soundfile
import soxr

import emohelp
from emohelp.audio import files
from emohelp.errors import InputError

FORMATS = [
    *[("wav", "WAV", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW", "ALAW")],
    ("FLAC", "FLAC", "PCM_16"),
    ("ogg", "OGG", "VORBIS"),
    ("mp3", "MP3", "MPEG_LAYER_III"),
    ("sph", "NIST", "PCM_16"),
]


def tone(rate, seconds=1.0):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


@pytest.fixture(scope="module")
def angry(corpus):
    return files.read(corpus("emodb").set_index("id").file["03a01Wa"])


def probabilities(audio, **options):
    return emohelp.predict(audio, **options).filter(like="p_").to_numpy()[0]


@pytest.mark.parametrize(("extension", "container", "coding"), FORMATS)
def test_every_format_gives_the_same_emotion(tmp_path, angry, extension, container, coding):
    path = tmp_path / f"Grüße aus Köln.{extension}"
    soundfile.write(path, 0.9 * angry, 16000, coding, format=container)
    assert emohelp.predict(tmp_path).emotion.tolist() == ["anger"]
    assert np.corrcoef(files.read(path), angry)[0, 1] > 0.97


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 96000])
def test_any_rate_gives_the_same_tone(tmp_path, rate):
    soundfile.write(tmp_path / "a.wav", tone(rate, 8), rate)
    samples = files.read(tmp_path / "a.wav")
    assert np.abs(samples - tone(16000, 8))[300:-300].max() < 1e-3


@pytest.mark.parametrize(
    "change",
    [
        lambda x: 0.003 * x,
        lambda x: x + 0.2,
        lambda x: np.pad(x, (12345, 54321)),
        lambda x: np.column_stack([np.zeros_like(x), x]),
        lambda x: np.round(x * 32767).astype(np.int16),
    ],
    ids=["quiet", "offset", "padded", "dead channel", "int16"],
)
def test_the_same_speech_gets_the_same_probabilities(synthetic, change):
    for file in synthetic.file[:6]:
        samples = files.read(file)
        expected = probabilities(samples, rate=16000)
        assert probabilities(change(samples), rate=16000) == pytest.approx(expected, abs=0.01)


def test_a_higher_rate_gets_the_same_probabilities(angry):
    resampled = probabilities(soxr.resample(angry, 16000, 48000), rate=48000)
    assert resampled == pytest.approx(probabilities(angry, rate=16000), abs=0.05)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (tone(16000, 0.05), "too short"),
        (np.zeros(0), "too short"),
        (np.zeros(32000), "no speech"),
        (np.full(32000, 0.3), "no speech"),
        (np.random.default_rng(0).normal(size=48000), "no speech"),
        (np.pad(np.random.default_rng(0).normal(size=48000), 16000), "no speech"),
        (tone(16000, 2), "no speech"),
        (np.append(tone(16000), np.nan), "invalid"),
        (np.ones(32000, np.uint8), "invalid"),
        (np.ones((2, 32000)), "invalid"),
    ],
)
def test_what_is_not_speech_is_refused(samples, cause):
    with pytest.raises(InputError, match=cause):
        emohelp.predict(samples, rate=16000)


def test_an_array_needs_its_rate():
    with pytest.raises(InputError, match="rate="):
        emohelp.predict(tone(16000))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.wav", b"", "empty"),
        ("a.wav", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
        ("a.m4a", b"\0\0\0\x20ftypM4A " + bytes(400), "ffmpeg"),
        ("a.wav", b"file,speaker\n" * 40, "convert"),
        (
            "a.sph",
            b"NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\n"
            b"sample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n".ljust(3000),
            "sph2pipe",
        ),
    ],
)
def test_an_unreadable_file_is_named_with_its_cure(tmp_path, command, name, content, advice):
    (tmp_path / name).write_bytes(content)
    status, _, errors = command("predict", tmp_path / name)
    assert status == 1 and name in errors and advice in errors


@pytest.mark.parametrize(("extension", "container", "coding"), FORMATS)
def test_a_cut_off_file_is_refused(tmp_path, extension, container, coding):
    path = tmp_path / f"cut.{extension}"
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 80000)
    soundfile.write(path, noise, 16000, coding, format=container)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=r"cut\..*cut off"):
        files.read(path)


def test_a_recording_past_the_limit_is_refused_before_it_is_decoded(tmp_path):
    size = 3 * 3600 * 8000
    layout = struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000, 1, 8)
    with (tmp_path / "long.wav").open("wb") as file:
        file.write(b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout)
        file.write(b"data" + struct.pack("<I", size))
        file.truncate(size + 44)
    with pytest.raises(InputError, match="limit is 2 hours"):
        files.read(tmp_path / "long.wav")


def test_one_bad_file_does_not_lose_the_others(tmp_path, command, synthetic):
    shutil.copy(synthetic.file[0], tmp_path / "a.WAV")
    (tmp_path / "b.wav").touch()
    shutil.copy(synthetic.file[1], tmp_path / "c.wav")
    status, output, errors = command("predict", tmp_path)
    assert status == 1 and "b.wav" in errors
    assert [line.split(",")[0][-5:] for line in output.splitlines()] == ["file", "a.WAV", "c.wav"]
