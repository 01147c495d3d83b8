"""The one interface of every recogniser."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone


class System(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier of recordings: cached ``features`` and then a ``classifier``.

    The features learn nothing, so an evaluation extracts them once for all folds. The classifier's
    ``fit`` takes each row's speaker, so that its own choices are made on held-out speakers too.
    """

    def __init__(self, name: str, features: Any, classifier: Any) -> None:
        self.name = name
        self.features = features
        self.classifier = classifier

    def fit(self, recordings: Any, labels: Any, speakers: Any = None) -> Self:
        """Train on a corpus table, or on paths or arrays and the ``speakers`` of each."""
        if speakers is None:
            speakers = getattr(recordings, "speaker", None)
        self.classifier_ = clone(self.classifier).fit(
            self.features.transform(recordings),
            np.asarray(labels),
            None if speakers is None else np.asarray(speakers),
        )
        return self

    @property
    def classes_(self) -> np.ndarray:
        """The classes, in the order of the columns of :meth:`predict_proba`."""
        return self.classifier_.classes_

    def predict_proba(self, recordings: Any) -> np.ndarray:
        """Each recording's probability of each class."""
        return self.classifier_.predict_proba(self.features.transform(recordings))

    def predict(self, recordings: Any) -> np.ndarray:
        """Each recording's class."""
        return self.classifier_.predict(self.features.transform(recordings))
