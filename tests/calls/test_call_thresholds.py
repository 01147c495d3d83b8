from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from emohelp.calls.labels import read_labels
from emohelp.calls.threshold import describe, set_threshold
from emohelp.errors import InputError


def test_a_worked_example():
    calm, angry = np.arange(1, 20) / 100, [0.1, 0.185, 0.5, np.nan]
    found = set_threshold(np.append(calm, angry), np.arange(23) >= 19, 0.1)
    assert found["threshold"] == 0.18  # a new call passes the 18th of 19 two times in twenty
    assert [found[name]["value"] for name in ("recall", "false_alarms")] == [2 / 4, 1 / 19]
    truth = stats.binomtest(2, 3).proportion_ci()
    assert found["precision"] == pytest.approx(
        {"value": 2 / 3, "low": truth.low, "high": truth.high}
    )


@pytest.mark.parametrize(("others", "angry", "rate"), [(30, 10, 0.1), (160, 40, 0.05)])
def test_new_calls_meet_the_rate_and_the_intervals(others, angry, rate):
    random, labels = np.random.default_rng(0), np.arange(others + angry) >= others
    alarms, covered = [], []
    for _ in range(500):
        found = set_threshold(random.normal(10 + 2 * labels), labels, rate)
        false, recall = stats.norm.sf(found["threshold"], [10, 12])
        precision = angry * recall / (angry * recall + others * false)
        truths = {"recall": recall, "false_alarms": false, "precision": precision}
        covered.append([found[k]["low"] <= v <= found[k]["high"] for k, v in truths.items()])
        alarms.append(false)
    assert 0.8 * rate < np.mean(alarms) < 1.05 * rate and np.mean(covered, axis=0).min() > 0.93


def test_too_few_labels_do_not_promise_the_rate():
    found = set_threshold(np.array([0.1, 0.2, 0.3, 0.9]), np.arange(4) == 3, 0.05)
    assert found["false_alarms"]["value"] == 1 / 3 and "at least 19" in describe(found)[-1]


CALLS = [Path(name) for name in ("in/may/a.wav", "in/june/a.wav", "in/june/007.wav", "in/=b.wav")]


def test_labels_are_read_as_people_write_them(tmp_path):
    text = "\ufeffFile;Angry\r\nmay\\a.wav;Yes\r\n007;0\r\n'=b.wav;neutral\r\njune/a.wav;\r\n"
    (tmp_path / "labels.csv").write_text(text, encoding="utf-8", newline="")
    labels = read_labels(tmp_path / "labels.csv", CALLS)
    assert labels == {CALLS[0]: True, CALLS[2]: False, CALLS[3]: False}


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"file": ["a.wav"], "emotion": ["angry"]}, "several calls"),
        ({"file": ["c.wav"], "label": ["angry"]}, "not among the calls"),
        ({"file": ["007.wav"], "angry": ["maybe"]}, "neither yes, no"),
        ({"file": ["007.wav", "007"], "angry": [1, 0]}, "both angry and not"),
        ({"file": ["007.wav"], "mood of the day": [1]}, "needs the columns"),
    ],
)
def test_a_label_that_could_be_misread_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(pd.DataFrame(columns), CALLS)
