"""Refuse rows that cannot both be right, or that would put one sound on both sides of a fold."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from emohelp.errors import InputError

TOUCH = 0.1  # seconds that neighbouring turns may share: boundaries are not placed more finely
_SHOWN = 5


def refuse_rows(faults: Sequence[tuple[object, str]], lead: str = "") -> None:
    """Raise if any row has a fault, and give the first few."""
    if faults:
        shown = [f"row {row}: {fault}" for row, fault in faults[:_SHOWN]]
        more = [f"and {len(faults) - _SHOWN} more rows"] * (len(faults) > _SHOWN)
        raise InputError(lead + "\n  ".join(shown + more))


def check_conflicts(table: pd.DataFrame, titles: Sequence[str], target: str | None) -> None:
    """``table`` is indexed by part and row number, and ``titles`` names the parts.

    Without a ``target``, rows may repeat.
    """
    spans = pd.DataFrame(
        {
            # A turn that is only text may well be said twice.
            "sound": pd.factorize(table["file"].where(table["file"] != "", table["id"]))[0],
            "start": table["start"].fillna(0).round(6).to_numpy(),
            "end": table["end"].fillna(np.inf).round(6).to_numpy(),
            "channel": table["channel"].fillna(0).to_numpy(),
            "speaker": pd.factorize(table["speaker"])[0],
        }
    )

    def place(position: int) -> str:
        part, row = table.index[position]
        return f"{row} of {titles[part]}" if titles[1:] else str(row)

    def differ(column: str, *pair: int) -> str:
        one, other = table[column].iloc[list(pair)]
        return "" if one == other else f"{column} {one}, not {other}"

    faults = {}
    for later, earlier in _repeats(spans, table.get("distortion")) if target else ():
        if change := differ("speaker", later, earlier) or differ(str(target), later, earlier):
            faults[later] = f"it is the audio of row {place(earlier)}, with {change}; keep one row"
        else:
            faults[later] = f"it repeats row {place(earlier)}; delete one"
    for later, earlier in _overlaps(spans):
        faults.setdefault(
            later,
            f"its audio overlaps row {place(earlier)}'s, with {differ('speaker', later, earlier)}, "
            "so a model would be tested on sound that it was trained on; shorten the spans, give "
            "each its channel, or name the recording as the speaker of both",
        )
    rows = [(place(position), faults[position]) for position in sorted(faults)]
    refuse_rows(rows, "" if titles[1:] else f"{titles[0]}: ")


def _repeats(spans: pd.DataFrame, distortion: pd.Series | None) -> Iterator[tuple[int, int]]:
    """The position of each row that has an earlier row's audio, and of that row."""
    heard = spans.drop(columns="speaker")
    if distortion is not None:
        heard["distortion"] = pd.factorize(distortion)[0]
    positions = spans.index.to_series()
    first = positions.groupby([heard[name] for name in heard]).transform("first")
    yield from first[first != positions].items()


def _overlaps(spans: pd.DataFrame) -> Iterator[tuple[int, int]]:
    """Pairs of positions that share audio under different speakers. Channel 0 is the mix."""
    shared = spans[spans.groupby("sound")["speaker"].transform("nunique") > 1]
    current = None
    ends: dict[tuple[float, int], tuple[float, int]] = {}  # of each channel and speaker's last span
    for position, sound, start, end, channel, speaker in shared.sort_values(
        ["sound", "start"]
    ).itertuples():
        ends = {who: last for who, last in ends.items() if sound == current and last[0] > start}
        current = sound
        for (other_channel, other_speaker), (other_end, other) in ends.items():
            mingled = channel == other_channel or 0 in (channel, other_channel)
            if mingled and speaker != other_speaker and min(end, other_end) - start > TOUCH:
                yield position, other
                break
        ends[channel, speaker] = max(ends.get((channel, speaker), (0, 0)), (end, position))
