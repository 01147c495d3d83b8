"""A trained model as prediction sees it: stretches of speech in, one row of numbers for each."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from emohelp.errors import InputError, UnavailableError
from emohelp.features.clips import Piece
from emohelp.learning import linear
from emohelp.models import archive
from emohelp.pretrained import whisper

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

    from emohelp.features.extractor import Extractor

Model: TypeAlias = "str | Path | Pipeline"


@dataclass(frozen=True)
class Judge:
    """``decide`` turns what ``describe`` gave into each class's probability, or into a rating.

    A classifier that is not ``calibrated`` gives only votes, which are not shown as probabilities.
    """

    name: str
    describe: Callable[[Piece], np.ndarray]
    decide: Callable[[Sequence[np.ndarray]], np.ndarray]
    classes: tuple[str, ...]
    target: str = "emotion"
    corpora: tuple[str, ...] = ()
    trimmed: bool = True
    holds_gil: bool = False
    calibrated: bool = True
    extractor: Extractor | None = None


def judge_for(model: Model | None, *, keeping: bool = False) -> Judge:
    """The judge of a model. With none named it is ``standard``, or ``light`` if that cannot be had.

    Only one that is ``keeping`` uses the cache.
    """
    if model is None:
        try:
            return judge_for("standard")
        except UnavailableError as error:
            print(f"emohelp: using the less accurate model 'light': {error}", file=sys.stderr)
            return judge_for("light")
    if not isinstance(model, str | Path):
        return _of_system(model, getattr(model, "name", "model"), keeping)
    if model == "standard" and not keeping:
        return _standard()
    from emohelp.models.files import load

    return _of_system(load(model), Path(model).name, keeping)


def _standard() -> Judge:
    """The default model, straight from its arrays: importing scikit-learn would double the wait."""
    whisper.session()
    header, arrays = archive.read(archive.locate("standard"))
    learned = header["classifier"]["learned"]
    ridge = [arrays[learned[name]["array"]] for name in ("mean_", "spread_", "weights_", "trust_")]
    decide = partial(_ridge_probabilities, ridge, learned["sharpness_"])
    classes, corpora = tuple(header["classes"]), tuple(header["corpora"])
    return Judge("standard", _whisper_layers, decide, classes, corpora=corpora)


def _whisper_layers(piece: Piece) -> np.ndarray:
    return whisper.pooled_layers(piece.samples)


def _ridge_probabilities(
    ridge: list[np.ndarray], sharpness: float, rows: Sequence[np.ndarray]
) -> np.ndarray:
    return linear.normalised(sharpness * linear.wary_outputs(np.stack(rows), *ridge))


def _of_system(system: Pipeline, name: str, keeping: bool) -> Judge:
    if not (hasattr(system, "steps") and system.__sklearn_is_fitted__()):
        raise InputError("this model is not a trained system; see emohelp.train")
    extractor, classes = system[0], tuple(getattr(system, "classes_", np.array([])).tolist())
    key = extractor.key()  # raises now if an encoder is missing
    return Judge(
        name,
        partial(extractor.recall, key) if keeping else extractor.describe,
        partial(_system_outputs, system),
        classes,
        getattr(system, "target_", "emotion" if classes else "rating"),
        getattr(system, "corpora_", ()),
        extractor.trimmed,
        extractor.holds_gil,
        hasattr(system, "predict_proba"),
        extractor,
    )


def _system_outputs(system: Pipeline, rows: Sequence[np.ndarray]) -> np.ndarray:
    inputs, rest = system[0].stack(rows), system[1:]
    if hasattr(rest, "predict_proba"):
        return rest.predict_proba(inputs)
    answers = rest.predict(inputs)[:, None]
    return (answers == rest.classes_).astype(float) if hasattr(rest, "classes_") else answers
