"""Write down what was said, with Whisper."""

from functools import cache
from typing import Any

import numpy as np

from emohelp.audio import RATE
from emohelp.pretrained.loading import load

# Enough for fast speech in scripts that take many tokens; it ends Whisper's repetition loops.
TOKENS_PER_SECOND = 20


def transcribe(samples: np.ndarray, name: str, language: str | None) -> str:
    """The words in at most 30 s at 16 kHz. With no ``language``, Whisper guesses it."""
    model, front_end = load(name, "WhisperForConditionalGeneration")
    mel = front_end(samples, sampling_rate=RATE, return_tensors="pt").input_features
    multilingual = getattr(model.generation_config, "is_multilingual", True)
    tokens = model.generate(
        mel.to(model.device, model.dtype),
        **{"language": language, "task": "transcribe"} if multilingual else {},
        max_new_tokens=min(440, 8 + round(TOKENS_PER_SECOND * len(samples) / RATE)),
    )
    return str(_tokenizer(name).decode(tokens[0], skip_special_tokens=True)).strip()


@cache
def _tokenizer(name: str) -> Any:
    from transformers import WhisperTokenizer

    return WhisperTokenizer.from_pretrained(name)
