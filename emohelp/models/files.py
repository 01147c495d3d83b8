"""Model files: a NumPy ``.npz`` archive of plain arrays and one JSON header. No pickle."""

import json
import zipfile
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from emohelp.errors import InputError
from emohelp.storage import replacing
from emohelp.systems.base import System

FORMAT = 1
SHIPPED = Path(__file__).with_name("light.npz")
# The only things that a file can ask for, and where each lives.
_PARTS = {
    "System": "systems.base",
    "GistFeatures": "systems.gist",
    "GistNetwork": "systems.gist",
    "ProsodyFeatures": "systems.prosody",
    "Words": "systems.salience",
    "SalienceClassifier": "systems.salience",
    "VoiceAndWords": "systems.fusion",
    "Fusion": "systems.fusion",
    "CompareFeatures": "systems.compare",
    "LightFeatures": "systems.light",
    "EncoderFeatures": "systems.encoder",
    "EmotionalSalience": "lexical.salience",
    "LinearSvm": "learning.svm",
    "Network": "learning.network",
    "Ridge": "learning.ridge",
    "LayerRidge": "learning.ridge",
}


def save(model: System, path: str | Path) -> None:
    """Write a trained system. An existing file is replaced whole, and only if it is a model."""
    check_destination(path)
    arrays: dict[str, Any] = {}
    header = {"format": FORMAT, "classes": model.classes_.tolist(), "model": _encode(model, arrays)}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, header=json.dumps(header), allow_pickle=False, **arrays)


def check_destination(path: str | Path) -> None:
    """Raise if saving there would destroy something other than a model."""
    if Path(path).is_dir() or (Path(path).exists() and Path(path).stat().st_size):
        try:
            load(path)
        except InputError:
            raise InputError(f"{path}: it exists and is not a model; choose another name") from None


def load(path: str | Path | None = None) -> System:
    """Read a model, by default the shipped ``light`` one. This runs no code from the file."""
    try:
        with Path(path or SHIPPED).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            header = json.loads(str(arrays["header"]))
            if header["format"] == FORMAT:
                return _decode(header["model"], arrays)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    except (ValueError, KeyError, TypeError, EOFError, AttributeError, zipfile.BadZipFile):
        raise InputError(f"{path}: not an emohelp model, or a damaged one; train again") from None
    raise InputError(f"{path}: model format {header['format']} needs a newer emohelp")


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, BaseEstimator):
        name = type(value).__name__
        if name not in _PARTS:
            raise InputError(f"a model file cannot hold a {name}; add it to emohelp.models.files")
        return {"part": name, "state": {k: _encode(v, arrays) for k, v in vars(value).items()}}
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return arrays[value["array"]]
    state = {name: _decode(item, arrays) for name, item in value["state"].items()}
    learned = {name: state.pop(name) for name in list(state) if name.endswith("_")}
    part = getattr(import_module(f"emohelp.{_PARTS[value['part']]}"), value["part"])(**state)
    vars(part).update(learned)
    return part
