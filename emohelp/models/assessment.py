"""Score a trained model on a labelled table, by the answers that ``predict`` would give."""

from dataclasses import replace

import numpy as np
import pandas as pd

from emohelp.corpora import CORPORA
from emohelp.corpora.emotions import POOLED
from emohelp.errors import InputError
from emohelp.evaluation import tables
from emohelp.evaluation.protocol import result_of
from emohelp.evaluation.result import Result
from emohelp.evaluation.screening import usable_rows
from emohelp.features.clips import Clip, as_clips
from emohelp.models import answers
from emohelp.models.judges import Judge


def assess(
    judge: Judge, table: pd.DataFrame, target: str, through: str, adapt: str, *, skip_bad: bool
) -> Result:
    """Rows of classes that the model lacks are left out, and the result's ``condition`` says so."""
    name, condition = tables.name_of(table), dict[str, object]()
    if (target == "emotion") != bool(judge.classes):
        raise InputError(f"{judge.name} predicts {judge.target}, not {target}")
    pooled = target == "emotion" and POOLED in set(table.emotion) - set(judge.classes)
    if target == "emotion":
        classes = ["anger", POOLED] if pooled and "anger" in judge.classes else judge.classes
        if not (known := table.emotion.isin(classes)).any():
            raise InputError(f"{name} has none of {judge.name}'s classes, {', '.join(classes)}")
        if not known.all():
            condition["left_out"] = table.emotion[~known].value_counts().to_dict()
        table = table[known].reset_index(drop=True)
    families = {CORPORA[corpus].family for corpus in judge.corpora if corpus in CORPORA}
    if heard := [
        c for c in table.corpus.unique() if c in CORPORA and CORPORA[c].family in families
    ]:
        condition["trained_on"] = heard

    found = _timelines(judge, tables.through(table, through))
    problems = {row: each for row, each in enumerate(found) if isinstance(each, InputError)}
    table = table[usable_rows(table, problems, skip_bad=skip_bad)].reset_index(drop=True)
    judged = [each for each in found if isinstance(each, answers.Timeline)]
    for rows in table.groupby(adapt).indices.values() if adapt != "none" else ():
        for row, each in zip(rows, answers.centred(judge, [judged[r] for r in rows]), strict=True):
            judged[row] = each
    names = ["predicted", *answers.columns(judge, timeline=False)[2:]]
    said = pd.DataFrame([answers.answer(judge, each.overall()) for each in judged], columns=names)
    skipped = tuple(map(str, problems.values()))
    result = result_of(table, _pooled(said) if pooled else said, target, skipped)
    return replace(result, condition=condition)


def _pooled(said: pd.DataFrame) -> pd.DataFrame:
    pooled = said[["predicted"]].where(said[["predicted"]] == "anger", POOLED)
    if "p_anger" in said:
        pooled["p_anger"], pooled[f"p_{POOLED}"] = said.p_anger, 1 - said.p_anger
    return pooled


def _timelines(judge: Judge, table: pd.DataFrame) -> list[answers.Timeline | InputError]:
    if judge.extractor is None or not judge.extractor.reads_text:
        return list(answers.timelines(judge, as_clips(table)))
    # A table's text belongs to the whole turn, which is then one stretch.
    whole = np.array([[0.0, 1.0]])
    return [
        row
        if isinstance(row, InputError)
        else answers.Timeline(Clip(name), whole, judge.decide([row]))
        for name, row in zip(table.id, judge.extractor.attempt(table), strict=True)
    ]
