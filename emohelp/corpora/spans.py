"""Labelled spans from Praat's TextGrids, ELAN's files and Audacity's label tracks."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from emohelp.corpora import cells
from emohelp.corpora.columns import meaning

SUFFIXES = (".textgrid", ".eaf", ".txt")  # in order of preference
Row = dict[str, str | float]


@dataclass(frozen=True)
class Tier:
    name: str
    spans: list[tuple[float, float, str]]
    participant: str = ""


def holds_spans(path: Path) -> bool:
    """Whether a file is one of labels. Most ``.txt`` files beside a recording are not."""
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in SUFFIXES
    with path.open("rb") as file:
        return bool(re.match(rb"\W*[\d.,]+\t[\d.,]+\s", file.read(200)))


def read_spans(path: Path, wanted: Sequence[str] = ()) -> list[Row]:
    """A row for each label in the tiers of emotions, or ValueError. Other tiers become columns."""
    reader = {".textgrid": _praat, ".eaf": _elan, ".txt": _audacity}[path.suffix.lower()]
    try:
        tiers = reader(path)
    except Exception as error:  # the libraries raise every kind, and the bare one too
        raise ValueError(f"{path.name} cannot be read ({error})") from error
    tiers = [Tier(tier.name, _labelled(tier), tier.participant) for tier in tiers]
    chosen = _choose(tiers, wanted, path.name)
    rows = []
    for tier in chosen:
        others = [t for t in tiers if t not in chosen and t.participant in ("", tier.participant)]
        speaker = tier.participant or (tier.name if chosen[1:] or wanted[1:] else "")
        for start, end, label in tier.spans:
            if end <= start:
                raise ValueError(
                    f"{path.name} has {label!r} at a point, {start:g} s, not on a span"
                )
            row: Row = {"start": round(start, 6), "end": round(end, 6), "emotion": label}
            row |= {"speaker": speaker} if speaker else {}
            for other in others:
                if other.spans:
                    row.setdefault(_column(other.name), _during(other, start, end))
            rows.append(row)
    if not rows:
        raise ValueError(f"{path.name} has no labelled span")
    return sorted(rows, key=lambda row: row["start"])


def _labelled(tier: Tier) -> list[tuple[float, float, str]]:
    return sorted((start, end, text.strip()) for start, end, text in tier.spans if text.strip())


def _column(tier: str) -> str:
    """ELAN's users write ``text@anna`` for Anna's tier of text."""
    name = tier.partition("@")[0]
    return role if (role := meaning(name)) in ("speaker", "text") else name


def _choose(tiers: list[Tier], wanted: Sequence[str], file: str) -> list[Tier]:
    filled = [tier for tier in tiers if tier.spans]
    if wanted:
        names = {name.strip().casefold() for name in wanted}
        chosen = [tier for tier in tiers if tier.name.casefold() in names]
    else:
        chosen = [t for t in tiers if "emotion" in map(meaning, re.split(r"[\W_]+", t.name))]
        if not chosen and not filled[1:]:
            return filled
    if not chosen:
        raise ValueError(
            f"{file} has the tiers {', '.join(tier.name for tier in tiers)}; "
            "name those with the emotions in --tier"
        )
    return chosen


def _during(tier: Tier, start: float, end: float) -> str:
    """What a tier says of a span: all its words, or else the label that covers most of it."""
    if _column(tier.name) == "text":
        inside = [text for first, last, text in tier.spans if start <= (first + last) / 2 < end]
        return " ".join(inside)
    shared, text = max(
        (min(end, last) - max(start, first), text) for first, last, text in tier.spans
    )
    return text if shared > 0 else ""


def _praat(path: Path) -> list[Tier]:
    from praatio import textgrid

    grid = textgrid.openTextgrid(str(path), False, "silence", "rename")
    intervals = [tier for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)]
    return [Tier(tier.name, list(tier.entries)) for tier in intervals]


def _elan(path: Path) -> list[Tier]:
    from pympi import Eaf

    document = Eaf(str(path), suppress_version_warning=True)
    # The times are milliseconds on ELAN's own line, which may start within the recording.
    media = sorted(document.media_descriptors, key=lambda m: "audio" not in m.get("MIME_TYPE", ""))
    origin = int(media[0].get("TIME_ORIGIN") or 0) if media else 0
    return [
        Tier(
            name,
            [
                ((origin + start) / 1000, (origin + end) / 1000, text or "")
                for start, end, text, *_ in document.get_annotation_data_for_tier(name)
                if start is not None and end is not None  # a subdivision may have no times
            ],
            document.get_parameters_for_tier(name).get("PARTICIPANT") or "",
        )
        for name in document.get_tier_names()
    ]


def _audacity(path: Path) -> list[Tier]:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    # A line that starts with a backslash holds the frequencies of the label above it.
    kept = [line for line in lines if line.strip() and not line.startswith("\\")]
    rows = csv.reader(kept, delimiter="\t", quoting=csv.QUOTE_NONE)
    spans = [
        (cells.seconds(start), cells.seconds(end), " ".join(rest)) for start, end, *rest in rows
    ]
    return [Tier("emotion", spans)]
