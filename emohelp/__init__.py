"""Emotion in speech: two papers reproduced, and tools for your own recordings."""

from importlib import import_module
from typing import Any

# Imported on first use, so that ``emohelp --help`` does not wait for scikit-learn.
_HOMES = {
    "evaluate": "evaluation.protocol",
    "train": "models.training",
    "predict": "models.prediction",
    "extract_features": "models.prediction",
    "save": "models.files",
    "load": "models.files",
    "make_system": "systems",
    "InputError": "errors",
    "BatchError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'emohelp' has no attribute {name!r}")
    return getattr(import_module(f"emohelp.{_HOMES[name]}"), name)
