"""The one interface of every recogniser."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from emohelp.features.clips import Recordings
from emohelp.features.extractor import Extractor


class System(Pipeline):
    """A scikit-learn pipeline of two steps: ``features`` of recordings, and a ``classifier``.

    The features learn nothing, so an evaluation extracts them once for all folds. A classifier whose
    ``fit`` takes ``groups`` gets the speakers, so that its own choices are made on held-out ones.
    Make one with :func:`emohelp.make_system`.
    """

    def __init__(
        self,
        steps: list[tuple[str, BaseEstimator]],
        *,
        name: str = "custom",
        transform_input: list[str] | None = None,
        memory: str | None = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, transform_input=transform_input, memory=memory, verbose=verbose)
        self.name = name

    @property
    def features(self) -> Extractor:
        """The first step."""
        return self.steps[0][1]

    @property
    def classifier(self) -> BaseEstimator:
        """The last step, which for ratings is a regressor."""
        return self.steps[-1][1]

    def fit(
        self, X: Recordings, y: ArrayLike, groups: ArrayLike | None = None, **params: object
    ) -> Self:
        """Train on a table, paths or arrays. ``groups`` default to a table's ``speaker`` column."""
        groups = getattr(X, "speaker", None) if groups is None else groups
        prefix = "" if get_config()["enable_metadata_routing"] else "classifier__"
        given = speaker_arguments(self.classifier, groups)
        return super().fit(X, y, **{prefix + name: v for name, v in given.items()} | params)


def speaker_arguments(estimator: BaseEstimator, groups: ArrayLike | None) -> dict[str, np.ndarray]:
    """The arguments that hand the speakers to an estimator's ``fit``, if it has a use for them."""
    if groups is None:
        return {}
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        name, last = estimator.steps[-1]
        return {f"{name}__{key}": v for key, v in speaker_arguments(last, groups).items()}
    searches_by_group = "Group" in type(getattr(estimator, "cv", None)).__name__
    wanted = has_fit_parameter(estimator, "groups") or searches_by_group
    return {"groups": np.asarray(groups)} if wanted else {}
