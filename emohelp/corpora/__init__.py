"""Corpora and users' manifests, each as one table with a row per utterance."""

from emohelp.corpora.catalogue import CORPORA, Corpus
from emohelp.corpora.columns import COLUMNS, column
from emohelp.corpora.copies import announce, fetch
from emohelp.corpora.emotions import classes_of, normalise_emotion
from emohelp.corpora.standard import recordings_of
from emohelp.corpora.tables import Data, align, describe, load, overview

__all__ = [
    "COLUMNS",
    "CORPORA",
    "Corpus",
    "Data",
    "align",
    "announce",
    "classes_of",
    "column",
    "describe",
    "fetch",
    "load",
    "normalise_emotion",
    "overview",
    "recordings_of",
]
