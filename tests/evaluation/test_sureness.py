import pandas as pd
import pytest

from emohelp.evaluation import sureness
from emohelp.evaluation.scores import Evaluation


def test_a_worked_example():
    # Four answers at 0.95, of which three are right, and six at 0.55, of which three are.
    p = pd.Series([0.95] * 4 + [0.55] * 6)
    truth = ["anger"] * 3 + ["calm"] + ["anger", "calm"] * 3
    rows = {"speaker": "a", "emotion": truth, "predicted": "anger", "p_anger": p, "p_calm": 1 - p}
    result = Evaluation(pd.DataFrame(rows))
    found = sureness.summary(result)
    assert found["calibration error"] == pytest.approx(0.4 * 0.2 + 0.6 * 0.05)
    assert (found["share at 0.8 or more"], found["right at 0.8 or more"]) == (0.4, 0.75)
    assert sureness.coverage(result, [0.4, 1]).tolist() == [0.75, 0.6]
