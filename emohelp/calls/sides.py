"""Tell the caller from the machine: the machine says the very same thing in other calls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emohelp.audio import RATE, files, speech
from emohelp.calls import echoes
from emohelp.errors import InputError
from emohelp.parallel import run_all

WINDOW = 240  # seconds of a call in memory at a time
SURVEYED = 16  # calls in which prompts are looked for
_OPENING = 60  # seconds of a call's first speech that stand for it, shared among its sides
_ONE_SOUND = 0.8  # channels that correlate above this are one recording


class Side(NamedTuple):
    """A channel's first stretches of speech. ``channel`` is None where there is but one sound."""

    channel: int | None
    starts: list[float]
    spectra: list[np.ndarray]

    def holds(self, prints: np.ndarray) -> np.ndarray:
        """Which of the prints occur on this side."""
        if not self.spectra:
            return np.zeros(len(prints), bool)
        return echoes.matches(prints, np.vstack(self.spectra)).sum(axis=0) > 0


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
        weights = [np.square(self.counts[side.holds(self.prompts)] - 1).sum() for side in sides]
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

    @property
    def common(self) -> np.ndarray:
        """The prompts that too many calls share for any to be a caller's chance likeness."""
        return self.prompts[self.counts >= max(3, self.surveyed / 4)]


def survey(paths: Sequence[Path]) -> Exchange:
    """Find the prompts, and the side that they usually come from, in some calls spread over all."""
    chosen = np.unique(np.linspace(0, len(paths) - 1, SURVEYED).round().astype(int))
    openings = run_all(_opening_if_any, [paths[n] for n in chosen], "Finding the prompts")
    openings = [sides for sides in openings if any(side.starts for side in sides)]
    own = [
        [p for side in sides for s in side.spectra for p in echoes.tiles(s)] for sides in openings
    ]
    prints = np.array([one for each in own for one in each], np.float32).reshape(-1, echoes.WIDTH)
    owners = np.repeat(np.arange(len(own)), [len(each) for each in own])
    held = [np.any([side.holds(prints) for side in sides], axis=0) for sides in openings]

    def is_copy(a: int, b: int) -> bool:
        inside, around = held[b][owners == a].mean(), held[a][owners == b].mean()
        return bool(inside > 0.9 and (around > 0.9 or len(openings[a]) == 1))

    distinct: list[int] = []  # a call that was saved twice, or in part, shows nothing about prompts
    for number in sorted(range(len(own)), key=lambda number: -len(own[number])):
        if not any(is_copy(number, other) for other in distinct):
            distinct.append(number)
    counts = sum((held[number] for number in distinct), np.zeros(len(prints), int))
    kept: list[int] = []
    for number in np.argsort(-counts, kind="stable")[: (counts > 1).sum()].tolist():
        if not (prints[kept] @ prints[number] > 0.9).any():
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
        seconds = _OPENING / len(channels)
        if all(_alike(a, b) for a, b in combinations(channels, 2)):
            sides = [_side(None, alone(channels, None), _OPENING)]
        else:
            sides = [_side(n, alone(channels, n), seconds) for n in range(1, len(channels) + 1)]
        if any(side.starts for side in sides):
            break
    return sides


def alone(channels: list[np.ndarray], channel: int | None) -> np.ndarray:
    """One channel without the others' echoes, or with None the mix."""
    if channel is None:
        return files.from_array(np.column_stack(channels[:8]), RATE)
    others = channels[: channel - 1] + channels[channel:]
    return reduce(echoes.without_echo, others, channels[channel - 1])


def _opening_if_any(path: Path) -> list[Side]:
    try:
        return opening(path)
    except InputError:  # reported when its turn comes to be scored
        return []


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    first, second = first - first.mean(), second - second.mean()
    return bool(abs(first @ second) > _ONE_SOUND * np.linalg.norm(first) * np.linalg.norm(second))


def _side(channel: int | None, samples: np.ndarray, seconds: float) -> Side:
    side = Side(channel, [], [])
    for start, end in speech.stretches(samples):
        if seconds > 0:
            side.starts.append(start)
            side.spectra.append(echoes.spectra(samples[round(start * RATE) : round(end * RATE)]))
        seconds -= end - start
    return side
