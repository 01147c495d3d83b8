"""The report on a folder of calls: the ranking, and the top calls' timelines and moments."""

import base64
import io
import os
from pathlib import Path
from typing import cast
from urllib.parse import quote

import pandas as pd
import soundfile

from emohelp.audio import RATE, files
from emohelp.calls.listening import Call
from emohelp.calls.scoring import clock, moments
from emohelp.calls.threshold import Threshold, describe
from emohelp.corpora.paths import readable
from emohelp.report.page import Markup, Page, check_folder, tag

KIND, TABLE = "calls", "ranking"
TOP = 20
_CONTEXT = 0.5  # seconds played on each side of a moment
# What browsers play, by FFmpeg's names for formats and codecs.
_PLAYED = {
    "wav": {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le", "pcm_mulaw", "pcm_alaw"},
    "flac": {"flac"},
    "mp3": {"mp3"},
    "mov": {"aac"},
    "ogg": {"vorbis", "opus"},
    "matroska": {"vorbis", "opus"},
}


def check(directory: str | Path) -> None:
    """Raise, before the long work, if the report would replace a file that is not its own."""
    check_folder(directory, KIND, [TABLE])


def write(directory: str | Path, table: pd.DataFrame, calls: list[Call], bad: list[str]) -> None:
    """Write the page for a ranking, whose rows are in the order of ``calls``."""
    root = Path(os.path.commonpath([call.path.absolute().parent for call in calls]))
    names = [readable(call.path.absolute().relative_to(root).as_posix()) for call in calls]
    top = [call for call in calls[:TOP] if len(call.turns)]

    page = Page("Calls to listen to", kind=KIND)
    page.note(
        "This picks calls to listen to. A model guessed from the sound of the voice alone, and it is "
        "often wrong. It is not for judging callers or staff."
    )
    page.paragraph(
        f"Calls: {len(calls)}, lasting {clock(sum(call.seconds for call in calls))} in all. "
        f"With no speech from the caller: {table.score.isna().sum()}. Unreadable: {len(bad)}."
    )
    if table.attrs:
        page.heading("The threshold")
        page.items(describe(cast(Threshold, table.attrs)))
    shown = _shown(table, names)
    page.heading("The ranking")
    page.table(
        shown,
        "Angriest first. A score orders the calls, and is not a probability.",
        name=TABLE,
        values=table.assign(file=names),
        most=TOP,
    )
    if top:
        page.heading("The top calls")
        page.paragraph(
            "Each bar is a turn of the caller's, as high as its probability of anger. The players "
            "open your own files, so keep this folder where it is in relation to them."
        )
    for number, call in enumerate(top):
        page.add(tag("h3", f"{number + 1}. {names[number]}", id=f"call-{number + 1}"))
        side = "the whole recording" if call.channel is None else f"channel {call.channel}"
        page.paragraph(f"Score {table.score[number]:.2f}, from {side} ({call.chosen_by}).")
        page.add(_timeline(call))
        page.add(_players(call, Path(directory)))
    if len(calls) > TOP:
        page.heading("The other calls")
        page.table(shown[TOP:], "The rest of the ranking.")
    if bad:
        page.heading("Files that could not be read")
        page.items(readable(problem).replace(f"{root}{os.sep}", "") for problem in bad)
    page.write(directory)


def _shown(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    shown = pd.DataFrame({"rank": range(1, len(table) + 1), "call": names})
    shown["score"] = [f"{score:.2f}" if score >= 0 else "no speech" for score in table.score]
    shown["speech"] = table.speech_seconds.map(clock)
    if "flagged" in table:
        shown["flagged"] = table.flagged.map({True: "yes", False: ""})
    return shown


def _timeline(call: Call) -> Markup:
    """Placed in percent, so that it fills any width while its text keeps its size."""

    def across(seconds: float) -> str:
        return f"{100 * seconds / call.seconds:.2f}%"

    best = set(moments(call.turns)[:, 0])
    bars = [
        tag(
            "rect",
            tag("title", f"{clock(start)}: {p_anger:.2f}"),
            x=across(start),
            width=across(max(end - start, call.seconds / 300)),
            y=f"{60 * (1 - p_anger):.1f}",
            height=f"{60 * p_anger + 2:.1f}",
            fill="#D55E00" if start in best else "#999999",
        )
        for start, end, p_anger in call.turns
    ]
    rules = [tag("rect", y=y, width="100%", height=1, fill="#99999966") for y in (0, 62)]
    times = [
        tag("text", clock(at * call.seconds), x=f"{at:.0%}", y=78, style=f"text-anchor:{anchor}")
        for at, anchor in ((0, "start"), (0.5, "middle"), (1, "end"))
    ]
    return tag(
        "svg",
        tag("title", "The probability of anger in each turn, from 0 to 1, over the call's time"),
        *rules,
        *bars,
        *times,
        role="img",
        width="100%",
        height=82,
        style="fill:currentColor;font-size:.8rem",
    )


def _players(call: Call, directory: Path) -> Markup:
    form, codec = files.coding(call.path)
    playable = codec in _PLAYED.get(form, ())
    relative = Path(os.path.relpath(call.path.resolve(), directory.resolve())).as_posix()
    address = quote(os.fsencode(relative))
    parts = []
    for start, end, p_anger in moments(call.turns):
        first, last = max(start - _CONTEXT, 0), min(end + _CONTEXT, call.seconds)
        source = f"{address}#t={first:.2f},{last:.2f}" if playable else _excerpt(call, first, last)
        player = tag("audio", controls="", preload="none", src=source)
        parts.append(tag("p", f"At {clock(start)}, anger {p_anger:.2f}", tag("br"), player))
    copied = "" if playable else f" Browsers cannot play {codec}, so this page holds these moments."
    return tag("div", *parts, tag("p", tag("a", "The whole call", href=address), ".", copied))


def _excerpt(call: Call, start: float, end: float) -> str:
    sound = io.BytesIO()
    samples = files.read(call.path, start=start, end=end, channel=call.channel)
    soundfile.write(sound, samples.clip(-1, 1), RATE, format="MP3")
    return "data:audio/mpeg;base64," + base64.b64encode(sound.getvalue()).decode()
