"""The anger task on each kind of data, named for what it is."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from emohelp import corpora
from emohelp.environment import is_demo
from emohelp.evaluation.scores import Evaluation
from emohelp.evaluation.tables import anger_task
from emohelp.learning.ranking import gain_ratio
from emohelp.lexical.salience import EmotionalSalience
from emohelp.lexical.tokens import tokenize
from emohelp.study.data import title
from emohelp.systems.prosody import ProsodyFeatures
from emohelp.systems.salience import Words

LENGTHS = {"1–2": 2, "3–5": 5, "6–10": 10, "over 10": 10**9}


def is_simulated(data: str) -> bool:
    """Studio recordings go through the simulated telephone. Real ones are taken as they are."""
    corpus = corpora.CORPORA.get(data)
    return bool(corpus and corpus.acted and corpus.has_audio)


def task(data: str, noise_db: float | None = None, seed: int = 0) -> Callable[[], pd.DataFrame]:
    """A function that loads the data as anger against the rest, at 40 to 60."""
    noise = "" if noise_db is None else f"noise={noise_db:f} "
    recipe = noise + "telephone" if is_simulated(data) else ""
    return partial(anger_task, data, distortion=recipe, seed=seed)


def label(data: str, *, words: bool = False) -> str:
    """The data's name, with what is simulated or, if its ``words`` are used, machine-made."""
    if is_simulated(data):
        return f"{title(data)}, simulated telephone"
    corpus = corpora.CORPORA.get(data)
    has_text = corpus.has_text or is_demo() if corpus else corpora.load(data).text.any()
    return f"{title(data)}, Whisper transcripts" if words and not has_text else title(data)


def gain_ratios(load: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """The 100 best acoustic features on all of a task's turns: to look at, never to score with."""
    table, extractor = load(), ProsodyFeatures()
    ratios = gain_ratio(extractor.transform(table), table.emotion.to_numpy(str))
    ranked = pd.DataFrame({"gain ratio": ratios}, extractor.get_feature_names_out())
    return ranked.nlargest(100, "gain ratio")


def salient_words(load: Callable[[], pd.DataFrame], count: int = 8) -> pd.DataFrame:
    """The words of at least 15 turns that say most for anger, and most against it."""
    table = load()
    fitted = EmotionalSalience(min_count=min(15, len(table) // 40 + 1))
    fitted.fit(Words().transform(table), table.emotion)
    words = pd.DataFrame({"word": fitted.vocabulary_, "bits": fitted.salience_.round(2)})
    words["for"] = fitted.classes_[fitted.class_salience_.argmax(axis=1)]
    return words.sort_values("bits", ascending=False, kind="stable").groupby("for").head(count)


def by_turn_length(load: Callable[[], pd.DataFrame], result: Evaluation) -> pd.DataFrame:
    """The f1 of turns with few and with many words."""
    counts = [len(tokenize(text)) for text in Words().transform(load())]
    bins = pd.cut(counts, [-1, *LENGTHS.values()], labels=list(LENGTHS))
    parts = result.predictions.groupby(bins, observed=True)
    return pd.DataFrame({"f1": {length: Evaluation(rows).score("f1") for length, rows in parts}})
