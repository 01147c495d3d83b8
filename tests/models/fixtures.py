"""Inputs for the stored models in format1/, made by commit eae3118, and in format2/, by 0.2.0.

``shipped`` is eae3118's own model. ``emodb-*`` were trained on EMO-DB without speakers 03, 08 and
11, and ``speech-answers.json`` has the first letter of each answer that they gave then. The others
were trained on the synthetic demo corpus.

Those files and their answers stand for what users have saved. Never regenerate them.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from emohelp.features.clips import Piece

FOLDER = Path(__file__).with_name("format1")
TEXTS = pd.DataFrame({"text": ["bafi lupo muve", "zonu kiba", "unknown"]})


def probe():
    """Three synthetic buzzes with a moving pitch and four syllables a second."""
    time = np.arange(24000) / 16000
    noise = np.random.RandomState(0).normal(0, 0.003, len(time))  # this stream never changes
    clips = []
    for pitch, tilt in ((110, 1.8), (160, 1.3), (240, 0.8)):
        phase = 2 * np.pi * np.cumsum(pitch * (1 + 0.15 * np.sin(5 * time))) / 16000
        buzz = sum(np.sin(k * phase) / k**tilt for k in range(1, 25))
        samples = 0.2 * buzz * np.sin(4 * np.pi * time) ** 2 + noise
        lead = -int(np.argmax(samples)) % 160  # framed and levelled as that commit did
        framed = np.pad(samples - samples.mean(), (lead, -(lead + len(samples)) % 160))
        power = framed.reshape(-1, 160).var(axis=1)
        loud = power > power.max() * 10**-3.5
        first, last = np.flatnonzero(loud[:-2] & loud[1:-1] & loud[2:])[[0, -1]] + [0, 3]
        speech = framed[160 * first : 160 * last] * 0.05 / power[first:last].mean() ** 0.5
        clips.append(Piece((speech - speech.mean()).astype(np.float32)))
    return clips
