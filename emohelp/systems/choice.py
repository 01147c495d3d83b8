"""From what a user names as the system to untrained systems that suit the target."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from emohelp.errors import InputError
from emohelp.features.extractor import Extractor
from emohelp.features.function import Describer
from emohelp.learning.classifier import Classifier
from emohelp.learning.ridge import RatingRidge
from emohelp.systems import SYSTEMS, make_system
from emohelp.systems.base import System

Choice: TypeAlias = str | Pipeline | Extractor | Describer
Choices: TypeAlias = Choice | Sequence[Choice] | Mapping[str, Choice]


def several(choices: Choices, target: str) -> dict[str, System]:
    """Systems by name, from ``"gist,light"``, one system, a list, or a mapping of names."""
    if isinstance(choices, Mapping):
        return {name: one(choice, target) for name, choice in choices.items()}
    if isinstance(choices, str):
        choices = list(dict.fromkeys(name.strip() for name in choices.split(",")))
    systems: dict[str, System] = {}
    for choice in choices if isinstance(choices, list | tuple) else [choices]:
        system = one(choice, target)
        systems[system.name + f" {len(systems) + 1}" * (system.name in systems)] = system
    if not systems:
        raise InputError(f"no system is given; choose from {', '.join(SYSTEMS)}")
    return systems


def one(choice: Choice, target: str) -> System:
    """A fresh system. For a rating, a regressor takes the place of our own classifiers."""
    system = _fresh(choice)
    if target == "emotion":
        if is_regressor(system.classifier):
            raise InputError(f"{system.name} ends in a regressor; name its ratings with target=")
        return system
    if isinstance(system.classifier, Classifier):
        if system.classifier.dense:
            return system.set_params(classifier=RatingRidge())
        return system.set_params(
            classifier=make_system(system.name, classifier=RatingRidge()).classifier
        )
    if is_classifier(system.classifier):
        raise InputError(f"{system.name} ends in a classifier, but {target} needs a regressor")
    return system


def _fresh(choice: Choice) -> System:
    if not isinstance(choice, Pipeline):
        if isinstance(choice, BaseEstimator) and not isinstance(choice, Extractor):
            raise InputError(f"a system needs features: make_system('light', classifier={choice})")
        return make_system(choice)
    if choice.__sklearn_is_fitted__():
        raise InputError(
            "this system is already trained, and would be trained anew; to score it as it is, pass "
            "it as model=, and to train it again, pass sklearn.base.clone(system)"
        )
    if isinstance(choice, System):
        return clone(choice)
    if not isinstance(choice[0], Extractor):
        raise InputError("a pipeline must begin with an extractor; see emohelp.make_system")
    return make_system(clone(choice[0]), classifier=clone(choice[1:]))
