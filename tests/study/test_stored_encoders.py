"""nbval does not repeat the encoders' experiments, so a few real clips of each are checked here."""

import numpy as np
import pytest

import emohelp
from emohelp.errors import UnavailableError
from emohelp.study.differences import NUMBERS
from emohelp.study.plan import results_of


@pytest.mark.parametrize("model", ["standard", "large"])
def test_an_encoder_still_gives_the_stored_probabilities(model, corpus):
    stored = results_of("model-card").evaluations[f"{model}: nEMO, as recorded"].predictions
    stored = stored.groupby("emotion").head(2)
    clips = corpus("nemo").set_index("id").loc[stored.id]
    try:
        now = emohelp.predict(list(clips.file), model=model).filter(like="p_")
    except UnavailableError as error:
        pytest.skip(str(error))
    # The clips' answers must differ, or an encoder that hears nothing could pass.
    assert stored.predicted.nunique() > 1
    assert np.abs(now.to_numpy() - stored[now.columns].to_numpy()).mean() < NUMBERS
