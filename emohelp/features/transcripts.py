"""Machine transcripts for recordings that have none."""

from typing import Any

import numpy as np

from emohelp.features.clips import Piece
from emohelp.features.extractor import Extractor
from emohelp.pretrained import loading, transcription


class Transcriber(Extractor):
    """Whisper's transcript of each recording, cached. Needs the ``encoder`` extra."""

    sources = ("pretrained/loading.py", "pretrained/transcription.py")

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
        return loading.identify(self.model)

    def describe(self, piece: Piece) -> np.ndarray:
        return np.array(transcription.transcribe(piece.samples, self.model, self.language))

    def combine(self, described: list[np.ndarray]) -> np.ndarray:
        return np.array(" ".join(map(str, described)))


def with_transcripts(table: Any, *, model: str = "openai/whisper-small") -> Any:
    """A copy of a corpus table, with Whisper's words wherever its ``text`` is empty."""
    table = table.reset_index(drop=True)
    for language, rows in table[table.text == ""].groupby("language"):
        transcriber = Transcriber(model=model, language=language.lower() or None)
        table.loc[rows.index, "text"] = transcriber.transform(rows)
    return table
