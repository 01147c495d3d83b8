"""Rebuild the weights that ship in the package: ``python -m emohelp.models.shipped [NAME]...``."""

import sys

import numpy as np

from emohelp import corpora
from emohelp.errors import InputError
from emohelp.evaluation.tables import through
from emohelp.learning.calibration import fit_sharpness
from emohelp.models import archive, files
from emohelp.systems import make_system
from emohelp.systems.base import System

CORPORA = ("emodb", "cremad-full", "banglaser")
CLASSES = ("anger", "happiness", "sadness", "neutral")
# The excerpts teach a model how little one word tells: cut out of noise, and with noise around it.
COPIES = ("", "varied", "varied=2 excerpt=0.6", "excerpt=0.5 varied=5")
PENALTIES = (2.0, 4.0, 8.0, 16.0, 32.0, 64.0)


def build(name: str) -> System:
    """Train one. Its penalty and its sureness are set by leaving out one corpus at a time."""
    model = make_system(name, penalties=PENALTIES, equal_groups=True)
    table = through(corpora.load(CORPORA, CLASSES), *COPIES)
    rows = model.features.attempt(table)
    usable = [not isinstance(row, InputError) for row in rows]
    inputs = model.features.stack([row for row in rows if not isinstance(row, InputError)])
    labels, sources = (table[column][usable].to_numpy(str) for column in ("emotion", "corpus"))
    held_out = model.classifier.fit_held_out(inputs, labels, sources)
    targets = np.searchsorted(model.classes_, labels)
    # People's recordings are more like the hardest of these corpora than like their average.
    factors = [fit_sharpness(held_out[sources == c], targets[sources == c]) for c in CORPORA]
    model.classifier.sharpness_ *= min(factors)
    model.corpora_ = CORPORA
    return model


if __name__ == "__main__":
    for chosen in sys.argv[1:] or archive.SHIPPED:
        files.save(build(chosen), archive.locate(chosen))
