from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from emohelp.errors import UnavailableError
from emohelp.evaluation.scores import Evaluation
from emohelp.report.papers import kalinli_confusion
from emohelp.study import claims, kalinli
from emohelp.study.results import Results
from emohelp.study.run import Run


def like_the_paper(protocol, role):
    """Ten speakers, each of whom is heard as the paper's confusion matrix says."""
    shares = kalinli_confusion(protocol, role).stack()
    rows = [
        (f"{role}{speaker}", true, said)
        for speaker in range(10)
        for true in shares.index.levels[0]
        for said in shares[true].index[
            np.searchsorted(shares[true].cumsum() / shares[true].sum(), np.arange(0.5, 50) / 50)
        ]
    ]
    table = pd.DataFrame(rows, columns=["speaker", "emotion", "predicted"])
    variants = dict.fromkeys(["M=all seed=0", "M=62 seed=0"], table.predicted)
    return table.assign(id=role + table.index.astype(str), corpus=role, **variants)


@pytest.fixture
def study(monkeypatch):
    made = {}
    for protocol in kalinli.PROTOCOLS:
        found = {role: Evaluation(like_the_paper(protocol, role)) for role in kalinli.ROLES}
        if protocol == "bilingual":
            both = pd.concat([result.predictions for result in found.values()], ignore_index=True)
            found = {f"{role} alone": r for role, r in made["monolingual"].evaluations.items()}
            found["both"] = Evaluation(both)
        made[protocol] = Results(protocol, {"german": "emodb", "english": "ldc"}, evaluations=found)
    monkeypatch.setattr(kalinli, "results_of", made.get)
    return made


def test_the_papers_own_confusions_reproduce_its_claims_about_classes(study):
    verdicts = kalinli.claims().verdict
    about_classes = verdicts.filter(regex="recognises|confusion|hardest|own model")
    assert about_classes.tolist() == [claims.REPRODUCED] * 8
    assert claims.NOT_TESTABLE not in set(verdicts)


def test_with_a_stand_in_only_the_german_monolingual_score_is_testable(study):
    for results in study.values():
        results.parameters["english"] = "emotale-en"
    untestable = kalinli.claims().verdict == claims.NOT_TESTABLE
    assert untestable.tolist() == [False] + [True] * 6 + [False] * 12


def test_chapters_that_tested_different_utterances_are_not_compared(study):
    cross = study["cross-lingual"].evaluations
    cross["german"] = Evaluation(cross["german"].predictions[5:])
    row = kalinli.claims().loc["German's own model beats the other language's"]
    assert row.tolist() == ["not measured", claims.UNDECIDED]


@pytest.mark.parametrize(
    ("changed", "expected"),
    [({}, {"": "ravdess"}), ({"english": "ldc"}, {"": "ldc", " 2": "ravdess"})],
    ids=["the default is left out", "a corpus that was asked for is not"],
)
def test_a_missing_english_corpus(monkeypatch, changed, expected):
    def missing(name):
        raise UnavailableError(name)

    monkeypatch.setattr(kalinli, "corpora", SimpleNamespace(load=missing))
    settings = kalinli.chapters()["monolingual"].settings() | {"seeds": 2} | changed
    assert kalinli.english_corpora(Run("monolingual", **settings)) == expected


def test_no_stored_cross_lingual_model_has_collapsed():
    for role in kalinli.ROLES:
        answers = kalinli.headlines(look=False)["cross-lingual", role].predictions.predicted
        assert answers.value_counts(normalize=True).max() <= 0.6
