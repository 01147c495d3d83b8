"""Rebuild the weights that ship in the package: ``python -m emohelp.models.shipped``."""

from emohelp import corpora
from emohelp.models import files
from emohelp.models.training import train
from emohelp.study.detection import rebuild_shipped_detector

CORPORA = ("emodb", "cremad")
CLASSES = ("anger", "happiness", "sadness", "neutral")
AUGMENT = ("telephone", "noise=20")


def rebuild() -> None:
    """Train the syllable detector and the ``light`` model, and overwrite both files."""
    rebuild_shipped_detector(corpora.load("emodb"))
    files.save(train(CORPORA, classes=CLASSES, augment=AUGMENT), files.SHIPPED)


if __name__ == "__main__":
    rebuild()
