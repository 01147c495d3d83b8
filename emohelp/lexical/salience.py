"""Emotional salience (Lee and Narayanan, 2005): Eq. 1 of Polzehl, Metze and Schmitt."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat
from numbers import Integral, Real
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from emohelp.errors import InputError
from emohelp.lexical.tokens import ngrams, tokenize


class EmotionalSalience(TransformerMixin, BaseEstimator):
    """Turn transcripts into one sum for each class, of what their words say about that class.

    A word w says ``i(w, e) = log2(P(e | w) / P(e))`` bits about class e. Its salience, Eq. 1, is
    ``sum over e of P(e | w) i(w, e)``. ``P(e | w)`` is the share of e among the turns that contain
    w, so a word counts once in a turn, however often it is repeated.

    Parameters
    ----------
    order : int
        The longest n-gram that counts as a word.
    min_count : int
        The fewest training turns that a word must occur in.
    smoothing : float
        The m of ``P(e | w) = (n(w, e) + m P(e)) / (n(w) + m)``: imagined turns that follow the
        prior. It must be positive, or a word never seen in a class would rule that class out.
    vocabulary_size : int, optional
        If given, only so many of the most frequent words are kept.

    Attributes
    ----------
    classes_, prior_
        The sorted labels and their ``P(e)``: shape (classes,).
    vocabulary_, salience_
        The sorted words and their Eq. 1, in bits: shape (words,).
    counts_, class_salience_
        ``n(w, e)`` and ``i(w, e)``: shape (words, classes).

    Examples
    --------
    >>> counter = EmotionalSalience().fit(["so useless", "so kind"], ["anger", "neutral"])
    >>> counter.transform(["useless"]).round(2)
    array([[ 0.42, -0.58]])
    """

    learned = ("prior_", "vocabulary_", "salience_", "counts_", "class_salience_")

    def __init__(
        self,
        *,
        order: int = 1,
        min_count: int = 1,
        smoothing: float = 2.0,
        vocabulary_size: int | None = None,
    ) -> None:
        self.order = order
        self.min_count = min_count
        self.smoothing = smoothing
        self.vocabulary_size = vocabulary_size

    def fit(self, texts: Iterable[str], labels: Iterable) -> Self:
        """Count the words of each class."""
        self._fit(texts, labels)
        return self

    def fit_transform(self, texts: Iterable[str], labels: Iterable) -> np.ndarray:
        """Fit, and give each training turn the sums it would have had if left out of the counts.

        This differs from ``fit().transform()``, where a word seen once gives away its turn's label
        and a classifier trained on the sums would trust them too much. The choice of the
        ``vocabulary_size`` most frequent words, which uses no labels, is not repeated.

        On fixed sentences, leaving a turn out tilts its words away from its own class, and a
        classifier would learn to read them backwards. So if these sums on the whole speak against
        their turns' classes, the words say nothing, and zeros are returned.
        """
        codes, turns, words = self._fit(texts, labels)
        own = np.eye(len(self.classes_))[codes]
        priors = (own.sum(axis=0) - own) / max(len(own) - 1, 1)
        counts = self.counts_[words] - own[turns]
        kept = counts.sum(axis=1) >= self.min_count
        information = self._information(counts[kept], priors[turns[kept]])
        left_out = _sum_by_turn(information, turns[kept], len(own))
        return left_out if np.sum(left_out * (own - self.prior_)) > 0 else np.zeros_like(left_out)

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        """The sum of ``i(w, e)`` over each turn's known words: shape (turns, classes)."""
        terms = self._terms(texts)
        turns, words = self._look_up(terms)
        return _sum_by_turn(self.class_salience_[words], turns, len(terms))

    def knows(self, texts: Iterable[str]) -> np.ndarray:
        """Whether each turn has a word of the vocabulary."""
        terms = self._terms(texts)
        return np.bincount(self._look_up(terms)[0], minlength=len(terms)) > 0

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """The class with the largest sum.

        A tie goes to the more frequent class. So does a turn of unknown words, whose sums are 0.
        """
        sums = self.transform(texts).round(9)
        by_prior = np.argsort(-self.prior_, kind="stable")
        return self.classes_[by_prior[sums[:, by_prior].argmax(axis=1)]]

    def _fit(
        self, texts: Iterable[str], labels: Iterable
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Learn the attributes. Returns each turn's class, and the pairs of :meth:`_look_up`."""
        self._check_parameters()
        terms, targets = self._terms(texts), np.array(list(labels))
        if not terms or targets.shape != (len(terms),):
            raise InputError(
                f"{len(terms)} texts and {len(targets)} labels; "
                "pass at least one text, and one label for each"
            )
        self.classes_, codes = np.unique(targets, return_inverse=True)
        self.prior_ = np.bincount(codes) / len(codes)
        self.vocabulary_ = self._choose_vocabulary(terms)
        turns, words = self._look_up(terms)
        self.counts_ = np.zeros((len(self.vocabulary_), len(self.classes_)), np.int64)
        np.add.at(self.counts_, (words, codes[turns]), 1)
        self.class_salience_ = self._information(self.counts_, self.prior_)
        posterior = self.prior_ * 2**self.class_salience_
        self.salience_ = np.sum(posterior * self.class_salience_, axis=1)
        return codes, turns, words

    def _check_parameters(self) -> None:
        whole = {"order": self.order, "min_count": self.min_count}
        if self.vocabulary_size is not None:
            whole["vocabulary_size"] = self.vocabulary_size
        for name, value in whole.items():
            if not isinstance(value, Integral) or value < 1:
                raise InputError(f"invalid {name} {value!r}; pass a whole number of at least 1")
        if not isinstance(self.smoothing, Real) or not 0 < self.smoothing < np.inf:
            raise InputError(f"invalid smoothing {self.smoothing!r}; pass a number above 0")

    def _choose_vocabulary(self, terms: list[tuple[str, ...]]) -> np.ndarray:
        seen = Counter(chain.from_iterable(terms))
        words = sorted(word for word, count in seen.items() if count >= self.min_count)
        if self.vocabulary_size is not None:
            words = sorted(
                sorted(words, key=seen.__getitem__, reverse=True)[: self.vocabulary_size]
            )
        return np.array(words, str)

    def _information(self, counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """``i(w, e)`` for counts of shape (words, classes); 0 for a class that has no turns."""
        total = counts.sum(axis=1, keepdims=True) + self.smoothing
        posterior = (counts + self.smoothing * prior) / total
        return np.log2(np.divide(posterior, prior, out=np.ones(counts.shape), where=prior > 0))

    def _terms(self, texts: Iterable[str]) -> list[tuple[str, ...]]:
        if isinstance(texts, str):
            raise InputError("one string was given; pass a list of texts, one for each turn")
        return [_distinct_terms(text, self.order) for text in texts]

    def _look_up(self, terms: list[tuple[str, ...]]) -> tuple[np.ndarray, np.ndarray]:
        """The turn and the place in the vocabulary of each known word."""
        check_is_fitted(self, "vocabulary_")
        index = {word: place for place, word in enumerate(self.vocabulary_.tolist())}
        words = np.fromiter(map(index.get, chain.from_iterable(terms), repeat(-1)), np.int64)
        turns = np.repeat(np.arange(len(terms)), [len(turn) for turn in terms])
        return turns[words >= 0], words[words >= 0]


@lru_cache(maxsize=1 << 16)  # folds and settings meet the same turns again and again
def _distinct_terms(text: str, order: int) -> tuple[str, ...]:
    if not isinstance(text, str):
        raise InputError(f"invalid text {text!r}; pass a string, empty for a turn without words")
    return tuple(dict.fromkeys(ngrams(tokenize(text), order)))


def _sum_by_turn(values: np.ndarray, turns: np.ndarray, count: int) -> np.ndarray:
    sums = [np.bincount(turns, column, minlength=count) for column in values.T]
    return np.stack(sums, axis=1, dtype=np.float64)
