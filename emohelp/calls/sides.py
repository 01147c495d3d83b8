"""Tell the caller from the machine: the machine says the very same thing in other calls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emohelp.audio import files, speech
from emohelp.calls import echoes
from emohelp.errors import InputError
from emohelp.parallel import run_all

WINDOW = 240  # seconds of a call in memory at a time
SURVEYED = 24  # calls in which prompts are looked for
_STRETCHES = 12  # of each side's first, which stand for it
_MARGIN = 0.3  # seconds, since a prompt's edges are found a little differently each time
_ONE_SOUND = 0.8  # channels that correlate above this are one recording


class Side(NamedTuple):
    """A channel's first stretches of speech. ``channel`` is None for the mix."""

    channel: int | None
    starts: list[float]
    spectra: list[np.ndarray]

    def holds(self, prints: np.ndarray) -> np.ndarray:
        """Which of the prints occur on this side."""
        hits = [echoes.found(prints, spectrogram) for spectrogram in self.spectra]
        return np.any([np.zeros(len(prints), bool), *hits], axis=0)


@dataclass(frozen=True)
class Exchange:
    """What the calls have in common.

    ``prompts`` are the prints of recordings that several calls share, and ``counts`` says how many
    of the ``surveyed`` calls hold each. ``usual`` is the caller's channel in most, if that is known.
    """

    prompts: np.ndarray
    counts: np.ndarray
    surveyed: int
    usual: int | None = None

    def caller(self, sides: list[Side]) -> tuple[int | None, str]:
        """The channel to judge, and the reason."""
        if len(sides) == 1:
            return None, "one channel"
        weights = [self.counts[side.holds(self.prompts)].sum() for side in sides]
        machine = int(np.argmax(weights))
        others = [side for number, side in enumerate(sides) if number != machine]
        if weights[machine] > 2 * sorted(weights)[-2]:
            return max(others, key=lambda side: len(side.starts)).channel, "prompts"
        if self.usual is not None and self.usual <= len(sides):
            return self.usual, "other calls"
        speaking = [side for side in sides if side.starts]
        if len(speaking) < 2:
            return (speaking[0].channel, "only voice") if speaking else (None, "")
        # Whoever answers a call speaks first.
        return sorted(speaking, key=lambda side: side.starts[0])[1].channel, "spoke second"

    def is_prompt(self, samples: np.ndarray, start: float, end: float) -> bool:
        """Whether a stretch is one of the recordings that many of the calls share."""
        common = self.prompts[self.counts >= max(3, self.surveyed / 8)]
        return bool(len(common) and echoes.found(common, _spectra(samples, start, end)).any())


def survey(paths: Sequence[Path]) -> Exchange:
    """Find the prompts, and the side that they usually come from, in some calls spread over all."""
    chosen = np.unique(np.linspace(0, len(paths) - 1, SURVEYED).round().astype(int))
    openings = run_all(_opening_if_any, [paths[n] for n in chosen], "Finding the prompts")
    openings = [sides for sides in openings if any(side.starts for side in sides)]
    own = [[echoes.loudest_print(s) for side in sides for s in side.spectra] for sides in openings]
    prints = np.array([one for each in own for one in each], np.float32).reshape(-1, echoes.WIDTH)
    owners = np.repeat(np.arange(len(own)), [len(each) for each in own])
    held = [np.any([side.holds(prints) for side in sides], axis=0) for sides in openings]

    distinct: list[int] = []  # a call that was saved twice shows nothing about prompts
    for a in range(len(openings)):
        shared = (min(held[a][owners == b].mean(), held[b][owners == a].mean()) for b in distinct)
        if max(shared, default=0) < 0.9:
            distinct.append(a)
    counts = sum((held[number] for number in distinct), np.zeros(len(prints), int))
    kept: list[int] = []
    for number in np.flatnonzero(counts > 1):
        if not (prints[kept] @ prints[number] > echoes.SAME).any():
            kept.append(number)

    exchange = Exchange(prints[kept], counts[kept], len(distinct))
    choices = [exchange.caller(sides) for sides in openings]
    for reason in ("prompts", "spoke second"):
        votes = Counter(channel for channel, why in choices if why == reason)
        for channel, count in votes.most_common(1):
            if len(openings) > 1 and count >= 2 / 3 * votes.total():
                return Exchange(exchange.prompts, exchange.counts, len(distinct), channel)
    return exchange


def windows(path: Path) -> Iterator[tuple[float, list[np.ndarray]]]:
    """A call in equal parts of a few minutes: each one's start, and the samples of each channel."""
    seconds, channels = files.duration(path), range(1, files.channel_count(path) + 1)
    count = max(int(np.ceil(seconds / WINDOW)), 1)
    for number in range(count):
        start = number * round(seconds / count)
        end = None if number == count - 1 else start + round(seconds / count)
        yield start, [files.read(path, start=start, end=end, channel=c) for c in channels]


def opening(path: Path) -> list[Side]:
    """The sides of a call where speech begins: one, if all its channels hold the same sound."""
    sides: list[Side] = []
    for _, channels in windows(path):
        if all(_alike(a, b) for a, b in combinations(channels, 2)):
            sides = [_side(None, max(channels, key=np.std), [])]
        else:
            sides = [
                _side(number + 1, samples, channels[:number] + channels[number + 1 :])
                for number, samples in enumerate(channels)
            ]
        if any(side.starts for side in sides):
            break
    return sides


def _opening_if_any(path: Path) -> list[Side]:
    try:
        return opening(path)
    except InputError:  # reported when its turn comes to be scored
        return []


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    first, second = first - first.mean(), second - second.mean()
    return bool(abs(first @ second) > _ONE_SOUND * np.linalg.norm(first) * np.linalg.norm(second))


def _side(channel: int | None, samples: np.ndarray, others: list[np.ndarray]) -> Side:
    spans = [
        span
        for span in speech.stretches(samples)
        if not any(echoes.is_echo(samples, other, *span) for other in others)
    ][: _STRETCHES * (1 if others else 2)]
    return Side(channel, [start for start, _ in spans], [_spectra(samples, *s) for s in spans])


def _spectra(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    return echoes.spectra(echoes.part(samples, start - _MARGIN, end + _MARGIN))
