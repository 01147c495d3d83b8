"""Assemble simulated telephone calls from a corpus's utterances."""

from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from emohelp import corpora
from emohelp.audio import distortions
from emohelp.errors import InputError
from emohelp.features.clips import as_clips

LINE = 8000
_PROMPTS = 6
_ECHO_GAIN, _ECHO_DELAY = 0.03, 400


def simulate(
    data: corpora.Data,
    folder: str | Path,
    *,
    each: int = 2,
    turns: int = 8,
    angry_share: float = 0.25,
    seed: int = 0,
) -> pd.DataFrame:
    """Write simulated calls: two channels of 8 kHz mu-law, with prompts, beeps and hold music.

    The corpus's first speaker is the machine, and every other one calls. The machine's side is drawn
    for each call. The caller's side has a gain of its own, line noise and the machine's echo.

    Parameters
    ----------
    data : str, Path or DataFrame
        A corpus with the class ``anger`` and any others.
    folder : str or Path
        A new or empty folder.
    each : int
        Calls from each speaker. Every second one is angry.
    turns : int
        The caller's turns in a call. Those that are not angry are drawn from all other classes.
    angry_share : float
        The share of an angry call's turns that are angry.
    seed : int

    Returns
    -------
    DataFrame
        ``file``, ``speaker``, ``angry`` and the caller's ``channel``. It can serve as ``labels``.

    Examples
    --------
    >>> import tempfile
    >>> from emohelp.corpora.demo import stand_in
    >>> synthetic = stand_in(corpora.CORPORA["ravdess"])[1]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     simulate(synthetic, folder, turns=4).angry.tolist()
    [False, True, False, True, False, True]
    """
    folder, table, random = Path(folder), corpora.load(data), np.random.default_rng(seed)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; choose a new one for the calls")
    speakers = [
        (name, own[own.emotion == "anger"], own[own.emotion != "anger"])
        for name, own in table.groupby("speaker")
        if (own.emotion == "anger").nunique() == 2
    ]
    if len(speakers) < 2:
        raise InputError("calls need two speakers who each have anger and another class")
    prompts = _drawn(speakers[0][2], _PROMPTS, random)
    folder.mkdir(parents=True, exist_ok=True)
    rows: list[tuple[str, str, bool, int]] = []
    for speaker, anger, others in speakers[1:]:
        for angry in np.arange(each) % 2 == 1:
            count = max(round(angry_share * turns), 1) if angry else 0
            said = _drawn(anger, count, random) + _drawn(others, turns - count, random)
            caller, machine = _dialogue(
                [said[n] for n in random.permutation(turns)], prompts, random
            )
            channel = int(random.integers(1, 3))
            path = folder / f"call-{len(rows) + 1:03}.wav"
            both = np.column_stack([caller, machine] if channel == 1 else [machine, caller])
            soundfile.write(path, both, LINE, "ULAW")
            rows.append((str(path), speaker, bool(angry), channel))
    return pd.DataFrame(rows, columns=["file", "speaker", "angry", "channel"])


def _drawn(rows: pd.DataFrame, count: int, random: np.random.Generator) -> list[np.ndarray]:
    """Each at the same peak, so that no level tells the class."""
    chosen = rows.iloc[np.resize(random.permutation(len(rows)), count)]
    return [distortions.telephone(as_clips(chosen[n : n + 1])[0].read()) for n in range(count)]


def _dialogue(
    said: list[np.ndarray], prompts: list[np.ndarray], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    hold = random.integers(len(said))
    parts = []
    for number, turn in enumerate(said):
        prompt = prompts[random.integers(len(prompts)) if number else 0]
        parts += [(1, prompt), (1, _note(1000, 0.3)), (0, turn)]
        if number == hold:
            parts.append((1, _music(random)))
    blocks = []
    for side, samples in parts:
        blocks.append(np.zeros((2, len(samples) + int(random.uniform(0.3, 0.8) * LINE))))
        blocks[-1][side, : len(samples)] = 0.7 * samples
    caller, machine = np.hstack(blocks)
    caller += _ECHO_GAIN * np.roll(machine, _ECHO_DELAY) + random.normal(0, 0.002, len(caller))
    return caller * 10 ** random.uniform(-1, 0), machine


def _note(hertz: float, seconds: float) -> np.ndarray:
    return 0.4 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * LINE)) / LINE)


def _music(random: np.random.Generator) -> np.ndarray:
    """Six seconds of plucked notes from a pentatonic scale."""
    pitches = 330 * 2 ** (random.choice([0, 2, 4, 7, 9, 12], 20) / 12)
    fading = np.exp(-np.linspace(0, 3, int(0.3 * LINE)))
    return np.concatenate([fading * sum(_note(k * p, 0.3) / k for k in (1, 2, 3)) for p in pitches])
