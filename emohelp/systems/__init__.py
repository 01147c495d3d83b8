"""Named recognisers. Each is a module whose ``parts()`` gives its features and its classifier."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from emohelp.errors import InputError, require_choice

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

    from emohelp.features.extractor import Extractor
    from emohelp.features.function import Describer
    from emohelp.systems.base import System

SYSTEMS = (
    "gist",
    "prosody",
    "salience",
    "fusion",
    "compare",
    "light",
    "standard",
    "large",
    "encoder",
)


def make_system(
    features: str | Extractor | Describer,
    *,
    classifier: BaseEstimator | None = None,
    **settings: object,
) -> System:
    """Build a system: a scikit-learn pipeline from recordings to classes or ratings.

    Parameters
    ----------
    features : str, Extractor or callable
        A system's name, an extractor, or a function ``f(samples, rate)`` that returns numbers.
    classifier : estimator, optional
        Any scikit-learn classifier or regressor, in place of the system's own.
    **settings
        Each goes to the part that has it. ``rate`` states the sample rate of arrays.

    Returns
    -------
    System
        Not yet trained.

    Examples
    --------
    >>> make_system("gist", window=0.5).features.window
    0.5
    >>> from sklearn.svm import SVC
    >>> make_system(lambda samples, rate: [samples.max()], classifier=SVC()).classifier
    SVC()
    """
    from emohelp.systems.base import System

    name, extractor, decider = _parts(features, classifier)
    system = System([("features", extractor), ("classifier", decider)], name=name)
    paths = [path for path in system.get_params() if "__" in path]
    for setting, value in settings.items():
        require_choice(f"{name} setting", setting, sorted({p.split("__")[-1] for p in paths}))
        value = tuple(value) if isinstance(value, list) else value
        system.set_params(**{path: value for path in paths if path.endswith(f"__{setting}")})
    return system


def _parts(
    features: str | Extractor | Describer, classifier: BaseEstimator | None
) -> tuple[str, Extractor, BaseEstimator]:
    from sklearn.pipeline import make_pipeline

    from emohelp.features.extractor import Extractor
    from emohelp.features.function import FunctionFeatures
    from emohelp.learning.ridge import Ridge

    if isinstance(features, str):
        require_choice("system", features, SYSTEMS)
        module = import_module(f"{__name__}.{features}")
        extractor, own = module.parts()
        if classifier is None:
            return features, extractor, own
        if hasattr(module, "as_matrix") and getattr(classifier, "dense", True):
            classifier = make_pipeline(module.as_matrix(), classifier)
        return features, extractor, classifier
    classifier = Ridge() if classifier is None else classifier
    if isinstance(features, Extractor):
        return type(features).__name__, features, classifier
    if not callable(features):
        raise InputError(f"{features!r} is no system's name, extractor or function of samples")
    return getattr(features, "__name__", "custom"), FunctionFeatures(features), classifier
