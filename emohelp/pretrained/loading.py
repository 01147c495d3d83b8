"""Find a pretrained model by name or folder, and load it once onto the best device."""

import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from emohelp.cache import digest, file_digest
from emohelp.environment import require_extra
from emohelp.errors import InputError, UnavailableError

_LOADING = threading.Lock()


def identify(name: str, revision: str | None = None) -> str:
    """What tells these weights from any others: a folder's content, or the hub's revision."""
    require_extra("encoder")
    if not Path(name).is_dir():
        return _revision(name, revision)
    found = digest([file_digest(file) for file in sorted(Path(name).iterdir()) if file.is_file()])
    if revision not in (None, found):
        raise InputError(f"{name}: its files have changed since the model was trained on them")
    return found


def load(name: str, kind: str, revision: str | None = None) -> tuple[Any, Any]:
    """The model, as the ``transformers`` class named ``kind``, and its feature extractor."""
    with _LOADING:
        return _load(name, kind, identify(name, revision))


@cache
def hardware() -> tuple[str, str]:
    """The best device, and the name of the floats to use on it."""
    import torch

    if torch.cuda.is_available() or torch.backends.mps.is_available():
        return "cuda" if torch.cuda.is_available() else "mps", "float32"
    # Processors with bfloat16 instructions run it about four times as fast as float32.
    return "cpu", "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "float32"


def setting(name: str, revision: str | None = None) -> tuple[object, ...]:
    """All that a model's output depends on, for the cache's key."""
    return identify(name, revision), hardware(), version("transformers")


@cache
def _revision(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"{name}: neither a folder nor a model that the Hugging Face hub can serve now "
            f"({type(error).__name__})"
        ) from None


@cache
def _load(name: str, kind: str, revision: str) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device, floats = hardware()
    source = {"revision": revision, "trust_remote_code": False}
    try:
        model = getattr(transformers, kind).from_pretrained(
            name, dtype=floats, use_safetensors=True, **source
        )
        front_end = transformers.AutoFeatureExtractor.from_pretrained(name, **source)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"{name}: cannot be loaded as a speech model: {error}") from None
    return model.to(device).eval(), front_end
