"""The pitch tracker's errors against Praat: ``python -m tests.benchmarks.pitch`` stores them."""

import numpy as np
import pandas as pd
import parselmouth

from emohelp import corpora
from emohelp.audio import RATE, files, speech
from emohelp.audio.distortions import distort
from emohelp.prosody import pitch
from emohelp.study.plan import RESULTS

CORPORA = ("emodb", "ravdess", "cremad", "nemo", "urdu", "emotale-en", "emotale-da", "banglaser")
CHANNELS = {"wide-band": "", "telephone": "telephone"}


def praat(samples, floor=75, ceiling=600):
    """Praat's pitch at the middle of each of our frames; NaN where unvoiced."""
    sound = parselmouth.Sound(samples.astype(float), RATE)
    found = sound.to_pitch_ac(time_step=0.01, pitch_floor=floor, pitch_ceiling=ceiling)
    times = (np.arange(len(samples) // 160) + 0.5) / 100
    return np.array([found.get_value_at_time(time) for time in times.tolist()])


def fitted_praat(samples):
    """Praat with its range set from the quartiles of a first pass, as phoneticians use it."""
    first = praat(samples)
    if np.isnan(first).all():
        return first
    low, high = np.nanpercentile(first, [25, 75])
    return praat(samples, max(60, 0.75 * low), min(700, 2 * high))


def errors(paths):
    """Per cent of errors on each channel, with and without guards. Praat hears the whole band.

    A gross error is over 20 % off, in a frame that both call voiced. A frame is missed if only
    Praat calls it voiced. A turn's range is too wide if it exceeds Praat's by half an octave.
    """
    turns = [speech.trim(files.read(path))[0] for path in paths]
    turns = [turn for turn in turns if len(turn)]
    fitted, default = ([method(turn) for turn in turns] for method in (fitted_praat, praat))
    truth, rows = np.concatenate(fitted), {}
    for channel, recipe in CHANNELS.items():
        heard = [distort(turn, recipe) for turn in turns]
        for tracker, guarded in (("plain", False), ("guarded", True)):
            tracks = [pitch.track(turn, RATE, guarded=guarded)[0] for turn in heard]
            found = np.concatenate(tracks)
            rows[channel, tracker] = {
                "gross": gross(found, truth),
                "gross by default Praat": gross(found, np.concatenate(default)),
                "missed": np.isnan(found[~np.isnan(truth)]).mean(),
                "range too wide": np.mean(ranges(tracks) > ranges(fitted) + 6),
            }
    return 100 * pd.DataFrame(rows).T.rename_axis(["channel", "tracker"])


def gross(found, truth):
    ratios = found / truth
    return np.mean(np.abs(ratios[~np.isnan(ratios)] - 1) > 0.2)


def ranges(tracks):
    return np.array([np.ptp(pitch.semitones(track)) for track in tracks])


if __name__ == "__main__":
    tables = {name: errors(corpora.load(name).file.sample(100, random_state=1)) for name in CORPORA}
    table = pd.concat(tables, names=["corpus"]).round(1)
    table.to_csv(RESULTS / "pitch.csv")
    print(table.groupby(["channel", "tracker"]).mean().round(1))
