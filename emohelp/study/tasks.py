"""The scoreboard's tasks, and the cost of each system."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from emohelp.audio import RATE
from emohelp.features.clips import as_clips
from emohelp.study import polzehl
from emohelp.study.data import FIVE, FOUR, at_most, title
from emohelp.systems import make_system
from emohelp.systems.base import System


@dataclass(frozen=True)
class Task:
    """The measure of a task, and the arguments of :func:`emohelp.evaluate` for it."""

    metric: str
    arguments: dict[str, Any] = field(default_factory=dict)


def tasks() -> dict[str, Task]:
    """Every task by name. German is EMO-DB, and English is EmoTale."""
    german, english = "emodb", "emotale-en"
    five = partial(dict[str, Any], classes=FIVE)
    return {
        f"{title(german)}, 5 classes": Task("accuracy", five(data=german)),
        f"{title(german)}, 7 classes": Task("uar", {"data": german}),
        f"{title(english)}, 5 classes": Task("accuracy", five(data=english)),
        f"{title('ravdess')}, 4 classes": Task("uar", {"data": "ravdess", "classes": FOUR}),
        "English → German": Task("accuracy", five(data=english, test=german)),
        "German → English": Task("accuracy", five(data=german, test=english)),
        **{
            polzehl.label(data): Task("f1", {"data": polzehl.task(data), "folds": 10})
            for data in ("emodb", "cremad")
        },
    }


def line_up(names: Sequence[str], encoder_model: str, larger: str = "") -> dict[str, System]:
    """Systems by name. ``larger`` adds a second encoder, as ``"encoder (large)"``."""
    systems = {name: make_system(name) for name in names}
    if "encoder" in systems:
        systems["encoder"] = make_system("encoder", model=encoder_model)
        if larger:
            systems["encoder (large)"] = make_system("encoder", model=larger)
    return systems


def cost(system: System, data: str = "emodb") -> pd.DataFrame:
    """CPU seconds on one thread for the features of a minute of speech, once warmed up."""
    system.features.version()  # raises if an extra is missing
    pieces = [clip.pieces()[0] for clip in as_clips(at_most(data, 14))]
    system.features.describe(pieces[0])
    with threadpool_limits(1):
        started = time.process_time()
        for piece in pieces:
            system.features.describe(piece)
        spent = time.process_time() - started
    minutes = sum(len(piece.samples) for piece in pieces) / RATE / 60
    return pd.DataFrame({"seconds": [spent / minutes]})
