"""Machine transcripts for recordings that have none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from emohelp.errors import BatchError, InputError
from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.pretrained import loading, transcription


class Transcriber(Extractor):
    """Whisper's transcript of each recording, cached. Needs the ``encoder`` extra."""

    version = 1
    holds_gil = False

    def __init__(
        self,
        *,
        model: str = "openai/whisper-small",
        language: str | None = None,
        rate: int | None = None,
    ) -> None:
        self.model = model
        self.language = language
        self.rate = rate

    def dependencies(self) -> object:
        return loading.setting(self.model)

    def stack(self, rows: Sequence[np.ndarray]) -> np.ndarray:
        return np.array([str(row) for row in rows], object)

    def describe(self, piece: Piece) -> np.ndarray:
        return np.array(transcription.transcribe(piece.samples, self.model, self.language))

    def combine(self, described: list[np.ndarray], seconds: list[float]) -> np.ndarray:
        return np.array(" ".join(map(str, described)))


def transcripts(table: pd.DataFrame, *, model: str) -> list[np.ndarray | InputError]:
    """Each row's words in its ``language``, or the error that says why it has none."""
    languages = table.get("language", pd.Series("", table.index)).fillna("").to_numpy(str)
    found: dict[int, np.ndarray | InputError] = {}
    for language in np.unique(languages):
        rows = np.flatnonzero(languages == language)
        transcriber = Transcriber(model=model, language=language.lower() or None)
        found |= dict(zip(rows, transcriber.attempt(table.iloc[rows]), strict=True))
    return [found[row] for row in range(len(table))]


def with_transcripts(table: pd.DataFrame, *, model: str = "openai/whisper-small") -> pd.DataFrame:
    """A copy of a corpus table, with Whisper's words wherever its ``text`` is empty."""
    table = table.reset_index(drop=True)
    words = transcripts(table[table.text == ""], model=model)
    if problems := [str(row) for row in words if isinstance(row, InputError)]:
        raise BatchError(problems)
    table.loc[table.text == "", "text"] = list(map(str, words))
    return table
