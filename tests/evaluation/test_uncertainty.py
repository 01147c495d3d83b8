import json

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from emohelp.evaluation import uncertainty
from emohelp.evaluation.comparison import Comparison, paired_test
from emohelp.evaluation.ratings import Ratings
from emohelp.evaluation.scores import METRICS, Evaluation, measure
from emohelp.report import text

USUAL = {"clips": 40, "uneven": 0, "recall": 0.72, "spread": 0.5, "shares": [0.25] * 4}
POPULATIONS = {
    "usual": {},
    "few clips": {"clips": 8},
    "many clips": {"clips": 300},
    "unequal speakers": {"uneven": 0.9},
    "high accuracy": {"recall": 0.93, "clips": 60},
    "speakers alike": {"spread": 0.1},
    "speakers far apart": {"spread": 1.2},
    "a rare class": {"shares": [0.15, 0.85]},
}


def draw(rng, shape, clips, uneven, recall, spread, shares):
    """Speakers' confusion matrices, and the mean of the probabilities that they are drawn from."""
    count = len(shares)
    sizes = np.maximum(2, clips * rng.lognormal(-(uneven**2) / 2, uneven, shape)).astype(int)
    skill = rng.normal(size=(*shape, 1)) + 0.5 * rng.normal(size=(*shape, count))
    right = special.expit(special.logit(recall) + np.linspace(-0.4, 0.4, count) + spread * skill)
    cells = np.where(np.eye(count), right[..., None], (1 - right[..., None]) / (count - 1))
    cells = cells * np.array(shares)[:, None]
    counts = rng.multinomial(sizes, cells.reshape(*shape, -1))
    return counts.reshape(cells.shape), cells.reshape(-1, count, count).mean(axis=0)


def intervals(studies, metric):
    """What ``Evaluation.interval`` gives, without a table of clips for each of many studies."""
    totals = studies.sum(axis=1)
    left_out, sizes = measure(totals[:, None] - studies, metric), totals.sum(axis=-1)
    clips = (sizes > 0).sum(axis=1) ** 2 / ((sizes > 0) / np.maximum(sizes, 1)).sum(axis=1)
    clips = sizes.sum(axis=1) if metric == "accuracy" else clips
    errors = map(uncertainty.jackknife_error, left_out)
    freedom = map(uncertainty.degrees_of_freedom, studies.sum(axis=(2, 3)))
    return np.array(
        [*map(uncertainty.share_interval, measure(totals, metric), errors, freedom, clips)]
    )


def evaluation_of(counts):
    cells = np.repeat(np.argwhere(counts >= 0), counts.ravel(), axis=0).astype(str)
    rows = pd.DataFrame(cells, columns=["speaker", "emotion", "predicted"])
    return Evaluation(rows.assign(id=rows.index))


@pytest.mark.parametrize("speakers", [4, 5, 10, 30])
@pytest.mark.parametrize("population", POPULATIONS)
def test_intervals_cover_93_to_98_per_cent(population, speakers):
    rng, kind = np.random.default_rng(0), USUAL | POPULATIONS[population]
    studies, truth = draw(rng, (2000, speakers), **kind)[0], draw(rng, (50_000,), **kind)[1]
    for metric in METRICS:
        spans = intervals(studies, metric)
        assert evaluation_of(studies[0]).interval(metric) == pytest.approx(spans[0])
        true = measure(1e6 * truth, metric)
        assert 0.93 <= np.mean((spans[:, 0] <= true) & (true <= spans[:, 1])) <= 0.98


def test_a_perfect_score_has_wilsons_bound():
    perfect = evaluation_of(np.tile(5 * np.eye(2, dtype=int), (4, 1, 1)))
    wilson = stats.binomtest(40, 40).proportion_ci(method="wilson")
    for metric in METRICS:
        assert perfect.interval(metric) == pytest.approx(tuple(wilson))
    large = evaluation_of(np.tile(2000 * np.eye(2, dtype=int), (4, 1, 1)))
    assert text.with_interval(large) == "100.0 (99.9–100.0)"


def test_the_concordances_interval_covers():
    rng, covered = np.random.default_rng(0), []
    speakers = np.repeat(range(6), 20)
    for _ in range(400):
        truth = rng.normal(size=120) + 0.5 * rng.normal(size=6)[speakers]
        said = truth + 0.7 * rng.normal(size=120) + 0.4 * rng.normal(size=6)[speakers]
        rows = pd.DataFrame({"speaker": speakers, "y": truth, "predicted": said})
        low, high = Ratings(rows, target="y").interval()
        covered.append(low <= 2.5 / (2.5 + 0.49 + 0.16) <= high)
    assert 0.92 <= np.mean(covered) <= 0.985


def systems(rng, speakers, recalls, clips=40, spread=0.6):
    who = np.repeat(range(speakers), clips)
    table = pd.DataFrame(
        {"id": range(len(who)), "speaker": who, "emotion": ["x", "y"] * (len(who) // 2)}
    )
    wrong = table.emotion.map({"x": "y", "y": "x"})
    for recall in recalls:
        skill = special.expit(special.logit(recall) + spread * rng.normal(size=speakers))
        right = rng.random(len(who)) < skill[who]
        yield Evaluation(table.assign(predicted=table.emotion.where(right, wrong)))


def test_with_equal_speakers_the_difference_is_the_paired_t_tests():
    pair = list(systems(np.random.default_rng(0), 9, [0.8, 0.7], clips=400))
    peer = stats.ttest_rel(*(measure(result.by_speaker(), "accuracy") for result in pair))
    test = paired_test(*pair)
    assert [test["low"], test["high"], test["p"]] == pytest.approx(
        [*peer.confidence_interval(), peer.pvalue]
    )


def test_the_interval_and_p_agree_and_equal_systems_rarely_differ():
    rng = np.random.default_rng(0)
    tests = pd.DataFrame(
        paired_test(*systems(rng, 6, [recall, 0.7], 20, spread), "uar") | {"equal": recall == 0.7}
        for recall in (0.7, 0.9)
        for spread in (0, 0.6) * 60
    )
    significant = tests.p < 0.05
    assert significant.equals((tests.low > 0) | (tests.high < 0))
    assert significant[tests.equal].mean() <= 0.06 and significant[~tests.equal].mean() > 0.5


def test_five_speakers_are_too_few_and_not_alike():
    good, bad = systems(np.random.default_rng(0), 5, [0.99, 0.2])
    both = Comparison({"good": good, "bad": bad})
    for said in (text.compared(good, bad), text.difference(good, bad), text.report(both)):
        assert "too few speakers" in said and "not clearly" not in said
    pair = json.loads(json.dumps(both.summary(), allow_nan=False))["comparisons"][0]
    assert (pair["verdict"], pair["p"]) == ("too few speakers", None) and pair["difference"] > 0.6


def test_a_comparison_corrects_for_its_pairs_and_uses_shared_clips():
    a, b, c = systems(np.random.default_rng(1), 12, [0.95, 0.7, 0.68])
    table = Comparison({"a": a, "b": b, "c": c.where(c.predictions.id > 0)}).differences()
    assert table.verdict.tolist() == ["better", "better", "not clearly different"]
    assert table.p_holm.min() == pytest.approx(3 * table.p.min())
    assert table.p_holm.max() == pytest.approx(table.p.max())
