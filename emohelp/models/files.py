"""Save and load a trained system, as the stated settings and learned arrays of each part."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from emohelp.errors import InputError
from emohelp.features.extractor import Extractor
from emohelp.models import archive, format1
from emohelp.systems import SYSTEMS
from emohelp.systems.base import System

# Where a file's parts may come from.
_HOMES = ("emohelp.systems.", "emohelp.learning.", "emohelp.lexical.")
_COMMON = ("classes_", "sharpness_", "n_features_in_")


def save(model: System, path: str | Path) -> None:
    """Write a trained system to a file that runs no code when it is read.

    Parameters
    ----------
    model : System
        Trained, and made of emohelp's own parts. Save any other with ``joblib.dump``.
    path : str or Path
        An existing file is replaced whole, and only if it is a model.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(load("light"), f"{folder}/copy.npz")
    ...     load(f"{folder}/copy.npz").name
    'light'
    """
    check_destination(path)
    if not (isinstance(model, Pipeline) and model.__sklearn_is_fitted__()):
        raise InputError("only a trained system can be saved; see emohelp.train")
    arrays: dict[str, np.ndarray] = {}
    steps = {name: _encode(step, arrays) for name, step in model.steps}
    if getattr(model, "name", None) not in SYSTEMS:
        raise _foreign("a system that has no name in emohelp")
    header = {
        "system": model.name,
        "target": getattr(model, "target_", "emotion"),
        "classes": getattr(model, "classes_", np.array([])).tolist(),
        "corpora": list(getattr(model, "corpora_", ())),
    }
    archive.write(path, header | steps, arrays)


def check_destination(path: str | Path) -> None:
    """Raise if saving there would destroy something other than a model."""
    if Path(path).is_dir() or (Path(path).exists() and Path(path).stat().st_size):
        try:
            archive.read(Path(path))
        except InputError:
            raise InputError(f"{path}: it exists and is not a model; choose another name") from None


def load(path: str | Path = "light") -> System:
    """Read a model. This runs no code from the file.

    Parameters
    ----------
    path : str or Path
        A model file, or a shipped model: ``"light"``, ``"standard"`` or ``"large"``.

    Returns
    -------
    System
        Trained. ``target_`` says what it predicts, and ``corpora_`` which named corpora it heard.

    Examples
    --------
    >>> load("light").classes_.tolist()
    ['anger', 'happiness', 'neutral', 'sadness']
    """
    file = archive.locate(path or "light")
    header, arrays = archive.read(file)
    with archive.damage_named(file):
        if header["format"] == 1:
            header = format1.migrate(header)
        import_module(f"emohelp.systems.{SYSTEMS[SYSTEMS.index(header['system'])]}")
        import_module("emohelp.learning.ridge")
        steps = [(name, _decode(header[name], arrays, file)) for name in ("features", "classifier")]
        model = System(steps, name=header["system"])
        model.target_, model.corpora_ = str(header["target"]), tuple(header["corpora"])
        if hasattr(model.classifier, "spread_"):  # arrays that do not fit together fail here
            model.classifier.predict(model.classifier.mean_[None])
    return model


def _foreign(what: str) -> InputError:
    return InputError(
        f"a model file holds only emohelp's own parts, and cannot hold {what}; save this system "
        "with joblib.dump(model, path), and load it with joblib.load"
    )


def _encode(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, BaseEstimator):
        return _encode_part(value, arrays)
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, Path):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


def _encode_part(part: BaseEstimator, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    kind = type(part)
    if not kind.__module__.startswith(_HOMES):
        raise _foreign(f"a {kind.__name__}")
    settings = part.get_params(deep=False)
    record: dict[str, Any] = {"part": kind.__name__}
    if isinstance(part, Extractor):
        record["version"] = part.version
        settings |= part.pinned()
    learned = [name for name in (*_COMMON, *getattr(part, "learned", ())) if hasattr(part, name)]
    return record | {
        "settings": {name: _encode(value, arrays) for name, value in settings.items()},
        "learned": {name: _encode(getattr(part, name), arrays) for name in learned},
    }


def _decode(value: Any, arrays: dict[str, np.ndarray], file: Path) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, arrays, file) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return arrays[value["array"]]
    kind = _own_parts()[value["part"]]
    if issubclass(kind, Extractor) and value["version"] > kind.version:
        raise InputError(
            f"{file}: version {value['version']} of its features needs a newer emohelp"
        )
    part = kind(**{name: _decode(item, arrays, file) for name, item in value["settings"].items()})
    if value["learned"]:
        common = [name for name in _COMMON if name in value["learned"]]
        for name in (*common, *kind.learned):
            setattr(part, name, _decode(value["learned"][name], arrays, file))
    return part


def _own_parts() -> dict[str, Any]:
    return {
        name: kind
        for home, module in list(sys.modules.items())
        if home.startswith(_HOMES)
        for name, kind in vars(module).items()
        if isinstance(kind, type) and issubclass(kind, BaseEstimator) and kind.__module__ == home
    }
