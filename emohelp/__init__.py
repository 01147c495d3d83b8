"""Emotion in speech: two papers reproduced, and tools for your own recordings."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from emohelp import calls as calls
    from emohelp import corpora as corpora
    from emohelp.corpora.importing import manifest as manifest
    from emohelp.errors import BatchError as BatchError
    from emohelp.errors import InputError as InputError
    from emohelp.evaluation.entry import evaluate as evaluate
    from emohelp.models.files import load as load
    from emohelp.models.files import save as save
    from emohelp.models.prediction import extract_features as extract_features
    from emohelp.models.prediction import predict as predict
    from emohelp.models.training import train as train
    from emohelp.systems import make_system as make_system

# Imported on first use, so that ``emohelp --help`` does not wait for scikit-learn.
_HOMES = {
    "evaluate": "evaluation.entry",
    "manifest": "corpora.importing",
    "train": "models.training",
    "predict": "models.prediction",
    "extract_features": "models.prediction",
    "save": "models.files",
    "load": "models.files",
    "make_system": "systems",
    "InputError": "errors",
    "BatchError": "errors",
}
_PACKAGES = ("calls", "corpora")
__all__ = [*_HOMES, *_PACKAGES]


def __getattr__(name: str) -> object:
    if name in _PACKAGES:
        return import_module(f"emohelp.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'emohelp' has no attribute {name!r}")
    return getattr(import_module(f"emohelp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
