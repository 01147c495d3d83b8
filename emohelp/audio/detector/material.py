"""The recordings and synthetic sounds that the detector learns from."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import soundfile
from numpy.random import Generator
from scipy import ndimage, signal

from emohelp.audio import RATE, files
from emohelp.audio.detector import FRAME, sounds
from emohelp.corpora.synthesis import utter
from emohelp.errors import InputError

# Each entry is a folder, a pattern that a file's path must hold, and the most files to take.
SPEECH = [
    ("emodb", "", 535),
    ("cremad", "", 2500),
    ("banglaser", "", 900),
    ("asterisk-core-sounds-*-wav", "", 800),
    ("fillets-ng-data-cs", "", 500),
    ("klettres-data", "", 900),
    ("ktuberling-data", "", 900),
    ("tuxpaint-stamps-default", "_desc", 900),
]
MUSIC = [
    ("colobot-common-sounds", "/music/", 30),
    ("btanks-data", "/tunes/", 10),
    ("flare-game", "/music/", 20),
    ("fretsonfire-songs-*", "", 10),
    ("hedgewars-data", "/Music/", 30),
    ("neverball-common", "/bgm/", 10),
    ("xmoto-data", "", 10),
    ("extremetuxracer-data", "/music/", 10),
    ("fillets-ng-data", "/music/", 20),
    ("frozen-bubble-data", "zik", 10),
    ("hyperrogue-music", "/music/", 20),
    ("lincity-ng-data", "/music/", 10),
    ("singularity-music", "", 20),
    ("supertux-data", "/music/", 60),
    ("wesnoth-1.16-music", "", 30),
    ("lmms-common", "/(bass|beats|instruments|latin|stringsnpads)", 100),
    ("scratch", "/(Instruments|Music Loops)/", 40),
    ("sonic-pi-samples", "/(loop|guit|bass)_", 50),
]
EFFECTS = [
    ("btanks-data", "/ambient/|engine|klaxon|train|helicopter|steps|explosion", 40),
    ("flare-game", "/(environment|inventory|steps)/|_open", 50),
    ("colobot-common-sounds", "/sounds/", 100),
    ("extremetuxracer-data", "/sounds/", 10),
    ("lincity-ng-data", "/sounds/", 150),
    ("lmms-common", "/(drums|effects|misc)/", 60),
    ("minetest-data", "", 120),
    ("oxygen-sounds", "", 50),
    ("scratch", "/(Animal|Effects|Electronic|Percussion)/|Cough|Sneeze|Foot|Typing|Clap", 70),
    ("sonic-pi-samples", "/(ambi|drum|elec|glitch|mehackit|perc|tabla|vinyl)_", 120),
    ("sound-theme-freedesktop", "", 30),
    ("supertux-data", "/sounds/", 80),
    ("tuxpaint-stamps-default", "/(animals|hobbies|household|vehicles)/(?!.*_desc)", 100),
]
_NOT_SPEECH = re.compile(r"beep|2tone|silence/|monkeys|confbridge-(join|leave)")
_VOICES = re.compile(
    "choir|chorus|vox|beatbox|crowd|croud|channel-|market|school|universit|residential|shanty|health"
    "|commune|excellent|welldone|grunts|yeti|hurt|player_damage|/bass!|/buzz!|rybky|menu.ogg"
    "|ves-hs|introzik|substation[34]",
    re.IGNORECASE,
)
_ESPEAK_LANGUAGES = ["en", "en-us", "de", "fr", "es", "pl", "hi"]
_ESPEAK_WORDS = "yes no I want to speak with an agent please this is not what we ordered 7 42 help"


class Utterance(NamedTuple):
    samples: np.ndarray  # scaled so that the speech has an RMS of 1
    spoken: np.ndarray  # whether each frame is speech


class Material(NamedTuple):
    speech: list[Utterance]
    music: list[np.ndarray]
    effects: list[np.ndarray]
    noises: list[np.ndarray]
    signals: list[np.ndarray]


def gather(folder: Path, *, held_out: bool) -> Material:
    """Read nine tenths of the files in ``folder``, or the tenth held out, and add synthetic sounds."""
    rng, count = np.random.default_rng(int(held_out)), 30 if held_out else 300
    voices = list(_read(folder, SPEECH, _NOT_SPEECH, held_out))
    voices += [voice(rng) for voice in (_demo_voice, _espeak) for _ in range(count)]
    speech = [found for samples in voices if (found := _label(samples))]
    for index in rng.choice(len(speech), 2 * count):
        samples, spoken = speech[index]
        speech.append(_levelled(sounds.whisper(rng, samples), spoken))
    noises = [make(rng) for make in [sounds.noise] * 4 + [sounds.hum] for _ in range(count)]
    noises += [_babble(rng, speech) for _ in range(count)]
    makers = sounds.tones, sounds.knocks, sounds.melody
    return Material(
        speech,
        list(_read(folder, MUSIC, _VOICES, held_out)),
        list(_read(folder, EFFECTS, _VOICES, held_out)),
        [(sound / sound.std()).astype(np.float32) for sound in noises],
        [make(rng).astype(np.float32) for make in makers for _ in range(2 * count)],
    )


def _read(
    folder: Path, sources: list[tuple[str, str, int]], unwanted: re.Pattern[str], held_out: bool
) -> Iterator[np.ndarray]:
    for name, wanted, most in sources:
        paths = {
            path.relative_to(folder).as_posix()
            for root in folder.glob(name)
            for path in root.rglob("*")
            if path.suffix in {".wav", ".flac", ".ogg", ".oga", ".mp3"}
        }
        if not paths:
            raise InputError(f"{folder / name}: no audio files")
        chosen = [path for path in paths if re.search(wanted, path) and not unwanted.search(path)]
        for index, path in enumerate(sorted(chosen, key=lambda path: crc32(path.encode()))[:most]):
            if (index % 10 == 5) != held_out:
                continue
            try:
                seconds = soundfile.info(folder / path).duration
                middle = (
                    {"start": seconds / 2 - 45, "end": seconds / 2 + 45} if seconds > 90 else {}
                )
                samples = files.read(folder / path, **middle)
            except (InputError, soundfile.LibsndfileError) as error:
                print(f"left out: {error}")
                continue
            if len(samples) > 4 * FRAME and samples.std() > 0:
                yield samples - samples.mean()


def _label(samples: np.ndarray) -> Utterance | None:
    """Mark the runs of frames that stand clear of the background and come near the peak."""
    samples = samples[: min(len(samples), 8 * RATE) // FRAME * FRAME]
    band = signal.sosfilt(signal.butter(2, 150, "highpass", fs=RATE, output="sos"), samples)
    power = ndimage.uniform_filter1d(band.reshape(-1, FRAME).var(axis=1), 3)
    level = 10 * np.log10(np.maximum(power / power.max(), 1e-9))
    floor = np.percentile(level[level > -90], 10)
    loud = np.pad(level > np.clip(floor + 8, -33, -18), 20)
    runs, count = ndimage.label(ndimage.binary_closing(loud, np.ones(15))[20:-20])
    strong = np.bincount(runs[level > -18], minlength=count + 1) >= 7
    spoken = strong[runs] & (runs > 0)
    if not spoken.any() or (floor > -20 and len(samples) > 1.5 * RATE):
        return None  # too noisy to be labelled by its level
    return _levelled(samples, spoken)


def _levelled(samples: np.ndarray, spoken: np.ndarray) -> Utterance:
    return Utterance((samples / samples[spoken.repeat(FRAME)].std()).astype(np.float32), spoken)


def _babble(rng: Generator, speech: list[Utterance]) -> np.ndarray:
    """A crowd in which no one voice can be followed."""
    talkers = rng.choice(len(speech), rng.integers(10, 30))
    return np.sum(
        [
            np.roll(np.resize(speech[talker].samples, sounds.LENGTH), rng.integers(sounds.LENGTH))
            for talker in talkers
        ],
        axis=0,
    )


def _demo_voice(rng: Generator) -> np.ndarray:
    edges = 0.1 + np.cumsum([0, *rng.uniform(0.7, 1.3, rng.integers(3, 9)) / rng.uniform(3, 7)])
    return utter(
        list(zip(edges[:-1], edges[1:], strict=True)),
        edges[-1] + 0.1,
        pitch=sounds.spread(rng, 85, 340),
        swing=rng.uniform(0.2, 4),
        tilt=rng.uniform(0.45, 0.99),
        tract=rng.uniform(0.95, 1.2),
        rng=rng,
    )


def _espeak(rng: Generator) -> np.ndarray:
    voice = f"{rng.choice(_ESPEAK_LANGUAGES)}+{rng.choice(['m1', 'm3', 'f2', 'f4', ''])}"
    text = " ".join(rng.choice(_ESPEAK_WORDS.split(), rng.integers(1, 8)))
    options = ["-v", voice, "-p", str(rng.integers(20, 90)), "-s", str(rng.integers(110, 220))]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "voice.wav")
        subprocess.run(["espeak-ng", *options, "-w", str(path), text], check=True)
        return files.read(path)
