"""Find a pretrained model by name or folder, and load it once onto the best device."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

from emohelp.cache import file_digest
from emohelp.environment import require_extra
from emohelp.errors import UnavailableError

_LOADING = threading.Lock()


def identify(name: str) -> object:
    """What tells these weights from any others: a folder's content, or the hub's revision."""
    require_extra("encoder")
    if Path(name).is_dir():
        return [file_digest(file) for file in sorted(Path(name).iterdir()) if file.is_file()]
    return _revision(name)


def load(name: str, kind: str) -> tuple[Any, Any]:
    """The model, as the ``transformers`` class named ``kind``, and its feature extractor."""
    with _LOADING:
        return _load(name, kind, repr(identify(name)))


@cache
def _revision(name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"{name}: neither a folder nor a model that the Hugging Face hub can serve now "
            f"({type(error).__name__})"
        ) from None


@cache
def _load(name: str, kind: str, _identity: str) -> tuple[Any, Any]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    on_gpu = torch.cuda.is_available()
    # Processors with bfloat16 instructions run it about four times as fast as float32.
    short_floats = not on_gpu and torch.cpu.get_capabilities().get("avx512_bf16")
    try:
        model = getattr(transformers, kind).from_pretrained(
            name,
            dtype=torch.bfloat16 if short_floats else torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
        )
        front_end = transformers.AutoFeatureExtractor.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"{name}: cannot be loaded as a speech model: {error}") from None
    return model.to("cuda" if on_gpu else "cpu").eval(), front_end
