"""The study's headline, for the front page and the README, from what the chapters stored."""

import re

import pandas as pd

from emohelp import corpora
from emohelp.report import text
from emohelp.report.papers import published
from emohelp.study import claims, kalinli, polzehl
from emohelp.study.data import title
from emohelp.study.plan import chapters, results_of

CHANNELS = ("as recorded", "everyday channel")
_PROTOCOLS = {
    "monolingual": "same language",
    "cross-lingual": "other language",
    "bilingual": "both languages",
}


def paragraphs() -> dict[str, str]:
    """The front page's paragraphs, by their first words. A user's own recordings come first."""
    found = {
        "Your recordings.": _own(),
        "Kalinli": _kalinli(),
        "Polzehl, Metze and Schmitt": _polzehl(),
        "How far to trust it.": _trust(),
        "Beyond the papers.": _beyond(),
    }
    return {lead: paragraph for lead, paragraph in found.items() if paragraph}


def against_kalinli() -> pd.DataFrame:
    """Our accuracy with its interval, the paper's and chance, in per cent, for each experiment."""
    paper, rows = published("kalinli")["accuracy"], {}
    for (protocol, role), result in kalinli.headlines().items():
        low, high = result.interval()
        ours = {
            "ours": result.score(),
            "low": low,
            "high": high,
            "chance": result.majority().score(),
        }
        row = {name: 100 * value for name, value in ours.items()} | {"paper": paper[protocol][role]}
        rows[f"{role.title()}: trained on {_PROTOCOLS[protocol]}"] = row
    return pd.DataFrame.from_dict(rows, orient="index")


def stand_ins() -> str:
    """Which data plays the part of each of Kalinli's corpora."""
    ours = kalinli.headlines()
    german, english = (kalinli.corpus_of(ours["monolingual", role]) for role in kalinli.ROLES)
    return f"German is {title(german)}. {kalinli.stand_in(english)}".strip()


def shipped_models() -> pd.DataFrame:
    """UAR in per cent: a row for each model and corpus of the model card, a column for each channel."""
    named = re.compile(f"(light|standard|large): (.+), ({'|'.join(CHANNELS)})")
    rows: dict[tuple[str, str], dict[str, float]] = {}
    for name, result in results_of("model-card").evaluations.items():
        if match := named.fullmatch(name):
            rows.setdefault((match[1], match[2]), {})[match[3]] = 100 * result.score("uar")
    return pd.DataFrame.from_dict(rows, orient="index")


def _own() -> str:
    run = results_of("your-recordings")
    if run.parameters["data"] in corpora.CORPORA:
        return ""
    result = run.evaluations["light"]
    return f"""On {title(run.parameters["data"])}, with {len(result.predictions)} utterances from
    {result.speakers} speakers, `light` recognises {text.with_interval(result)} % of the utterances
    of speakers whom it has not heard. Always naming the commonest class gives
    {text.percent(result.majority().score())} %. The rest of this page is about the study's data."""


def _kalinli() -> str:
    paper, ours = published("kalinli")["accuracy"], kalinli.headlines()
    own = kalinli.corpus_of(ours["cross-lingual", "english"]) == "ldc"
    english = "from the paper's English" if own else "from a stand-in for its English"
    return f"""claims that a model of auditory attention recognises five emotions in German with an
    accuracy of {paper["monolingual"]["german"]} %, and {paper["cross-lingual"]["german"]} % when
    trained on English. By the same protocol we find
    {text.with_interval(ours["monolingual", "german"])} and, {english},
    {text.with_interval(ours["cross-lingual", "german"])}. All the paper's claims:
    {claims.tally(kalinli.claims())}."""


def _polzehl() -> str:
    judged = polzehl.claims()
    main = judged.filter(like="The voice beats the words", axis=0).iloc[0]
    return f"""claim that the voice tells anger in calls better than the words do. Their calls are
    private. On stand-ins, with machine transcripts where they have no text, the voice's lead in
    points of f1 is {main.ours}: {main.verdict}. All their claims: {claims.tally(judged)}."""


def _trust() -> str:
    read = [*_PROTOCOLS, "polzehl", "salience", "model-card"]
    changed = [name for name in read if results_of(name).parameters != chapters()[name].settings()]
    mixed = f"""These chapters ran with changed parameters, and the others with the study's:
    {", ".join(changed)}."""
    return f"""Of the papers' four corpora only the German one is public. Most of the speech here is
    acted, by few speakers, so the 95 % intervals in brackets are wide. No model here is fit to judge
    a person. {mixed * bool(changed)}"""


def _beyond() -> str:
    scores = shipped_models()
    means = scores.groupby(level=0, sort=False).mean()
    recorded, everyday = (
        ", ".join(f"`{model}` {score:.1f}" for model, score in means[channel].items())
        for channel in CHANNELS
    )
    return f"""emohelp ships trained models. On {len(scores.index.unique(1))} corpora that they never
    heard, the mean UAR in four classes (chance is 25 %) is: {recorded}. Through a simulated everyday
    channel it is: {everyday}."""
