"""Get an encoder's pinned weights from a folder or the hub, and keep them in their 8-bit form."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from emohelp.cache import file_digest
from emohelp.environment import data_dirs
from emohelp.errors import InputError, UnavailableError
from emohelp.storage import replacing

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_WEIGHTS = "model.safetensors"
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    """A hub model at one revision. ``version`` must rise whenever ``convert`` changes."""

    name: str
    revision: str
    sha256: str
    megabytes: int
    convert: Callable[[Path], bytes]
    version: int

    def session(self) -> "InferenceSession":
        """The encoder, ready to run on one core. Threads share it."""
        with _LOADING:
            return _session(self)

    def states(self, inputs: np.ndarray) -> np.ndarray:
        """Each layer's output for one utterance, shaped (layers, frames, width)."""
        return self.session().run(None, {"input": inputs[None].astype(np.float32)})[0]


@cache
def _session(encoder: Encoder) -> "InferenceSession":
    import onnxruntime
    from huggingface_hub.constants import HF_ASSETS_CACHE

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # our own threads each take a recording
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    kept = Path(HF_ASSETS_CACHE, "emohelp", f"{encoder.revision}-{encoder.version}.onnx")
    with suppress(Exception):  # not there yet, or damaged
        return onnxruntime.InferenceSession(kept, options, ["CPUExecutionProvider"])
    model = encoder.convert(weights_of(encoder))
    with suppress(OSError), replacing(kept) as draft:  # a read-only home costs only time
        draft.write_bytes(model)
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def weights_of(encoder: Encoder) -> Path:
    """The makers' file: from a folder of the model's name under ``EMOHELP_DATA``, or the hub."""
    folders = [parent / Path(encoder.name).name for parent in data_dirs()]
    local = [folder / _WEIGHTS for folder in folders if (folder / _WEIGHTS).is_file()]
    file = local[0] if local else _download(encoder)
    if file_digest(file) != encoder.sha256:
        raise InputError(
            f"{file}: these are not the weights of {encoder.name} at revision {encoder.revision}; "
            "delete the file, or replace it with that one"
        )
    return file


def _download(encoder: Encoder) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not try_to_load_from_cache(encoder.name, _WEIGHTS, revision=encoder.revision):
        print(f"emohelp: fetching {encoder.name}, {encoder.megabytes} MB, once", file=sys.stderr)
    try:
        return Path(hf_hub_download(encoder.name, _WEIGHTS, revision=encoder.revision))
    except Exception as error:  # its HTTP client's errors share no base with its own
        raise UnavailableError(
            f"{encoder.name} cannot be had from the Hugging Face hub ({type(error).__name__}); "
            f"put its {_WEIGHTS} in a folder named {Path(encoder.name).name} under EMOHELP_DATA",
            encoder.name,
        ) from None
