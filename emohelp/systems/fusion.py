"""``fusion``: voice and words, joined by their calibrated confidences."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, stdtrit
from sklearn.base import clone
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from emohelp.errors import InputError
from emohelp.features.clips import Piece, Recordings
from emohelp.features.extractor import Extractor
from emohelp.learning.classifier import Classifier
from emohelp.systems import prosody, salience


class VoiceAndWords(Extractor):
    """Records with two fields: the ``voice`` extractor's vector and the ``words``."""

    version = 1
    reads_text = True

    def __init__(self, *, voice: Extractor, words: Extractor) -> None:
        self.voice = voice
        self.words = words

    def describe(self, piece: Piece) -> np.ndarray:
        return self.stack([(self.voice.describe(piece), self.words.describe(piece))])[0]

    def attempt(self, recordings: Recordings) -> list[Any]:
        pairs = zip(self.voice.attempt(recordings), self.words.attempt(recordings), strict=True)
        return [pair[0] if isinstance(pair[0], InputError) else pair for pair in pairs]

    def stack(self, rows: Sequence[Any]) -> np.ndarray:
        fields = [("voice", np.float32, len(rows[0][0])), ("words", object)]
        return np.array([(vector, str(text)) for vector, text in rows], fields)


class Fusion(Classifier):
    """A weighted sum of two classifiers' calibrated log-odds.

    The voice decides alone, until held-out training speakers show that the words help it: see
    :func:`earned_trust`.

    Parameters
    ----------
    voice, words : Classifier
        The classifiers of the records' two fields.
    """

    dense = False
    learned = ("voice_", "words_", "trust_")

    def __init__(self, *, voice: Classifier, words: Classifier) -> None:
        self.voice = voice
        self.words = words

    def learn(self, inputs: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        self.voice_, self.words_ = clone(self.voice), clone(self.words)
        each = [part.fit_held_out(inputs[name], targets, groups) for name, part in self._parts()]
        held_out = np.moveaxis(np.array(each), 0, -1)
        self.trust_ = earned_trust(held_out, targets, groups)
        return held_out @ self.trust_

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        return np.stack(list(self.variants(inputs).values()), axis=-1) @ self.trust_

    def variants(self, inputs: np.ndarray) -> dict[str, np.ndarray]:
        return {name: part.sharpness_ * part.scores(inputs[name]) for name, part in self._parts()}

    def _parts(self) -> list[tuple[str, Classifier]]:
        return [("voice", self.voice_), ("words", self.words_)]


def earned_trust(held_out: np.ndarray, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Weights for two streams of log-odds, of which the second must earn its place.

    The weights minimise the log loss, and cannot be negative. Classes weigh the same, and so do a
    class's speakers, so that one talkative person does not decide. The second stream is used only
    if it lowers the loss by a one-sided t-test over speakers, at the 5 % level.

    Parameters
    ----------
    held_out : numpy.ndarray of shape (turns, classes, 2)
        Calibrated scores from models that had not heard the turn's speaker.
    targets, groups : numpy.ndarray of shape (turns,)
        The numbers of each turn's class and speaker, counted from 0.

    Returns
    -------
    numpy.ndarray of shape (2,)
        ``[1, 0]`` unless the second stream has earned its place.

    Examples
    --------
    >>> targets, groups = np.arange(80) % 2, np.arange(80) // 10
    >>> right = np.eye(2)[targets]
    >>> earned_trust(np.stack([right, 1 - right], axis=-1), targets, groups)
    array([1., 0.])
    """
    turns = np.zeros((groups.max() + 1, held_out.shape[1]))
    np.add.at(turns, (groups, targets), 1)
    weights = 1 / (turns[groups, targets] * np.count_nonzero(turns, axis=0)[targets])
    weights /= weights.sum()

    def losses(trust: np.ndarray) -> np.ndarray:
        return -log_softmax(held_out @ trust, axis=1)[np.arange(len(targets)), targets]

    def penalised(trust: np.ndarray) -> float:
        return len(targets) * weights @ losses(trust) + np.sum((trust - 1) ** 2)

    alone, both = (
        minimize(penalised, [1, 0], bounds=[(0, None), (0, most)]).x for most in (0, None)
    )
    gains = losses(alone) - losses(both)
    gain = weights @ gains
    freedom = max(1 / np.sum(np.bincount(groups, weights) ** 2) - 1, 1)  # Kish's count, less one
    error = np.linalg.norm(np.bincount(groups, weights * (gains - gain))) * np.sqrt(1 + 1 / freedom)
    return both if gain > stdtrit(freedom, 0.95) * error + 1e-3 else np.array([1.0, 0.0])


def as_matrix() -> FeatureUnion:
    """For a classifier that takes numbers: the voice's vector, then the summed salience."""
    voice, words = (FunctionTransformer(itemgetter(name)) for name in ("voice", "words"))
    return make_union(voice, make_pipeline(words, salience.as_matrix()))


def parts() -> tuple[VoiceAndWords, Fusion]:
    """The system's features and classifier."""
    (voice, ranked_svm), (words, summed_salience) = prosody.parts(), salience.parts()
    return VoiceAndWords(voice=voice, words=words), Fusion(voice=ranked_svm, words=summed_salience)
