"""Corpora and users' manifests, each as one table with a row per utterance."""

from emohelp.corpora.catalogue import CORPORA, Corpus
from emohelp.corpora.copies import fetch
from emohelp.corpora.emotions import classes_of, normalise_emotion
from emohelp.corpora.tables import describe, load, overview

__all__ = [
    "CORPORA",
    "Corpus",
    "classes_of",
    "describe",
    "fetch",
    "load",
    "normalise_emotion",
    "overview",
]
