"""Our work beside the same work by others."""

from importlib.util import find_spec

import numpy as np
from threadpoolctl import threadpool_limits

from emohelp.attention.cochlea import auditory_spectrogram
from emohelp.features.clips import Piece
from emohelp.pretrained.encoder import pooled_layers
from emohelp.prosody.statistics import acoustic_vector
from emohelp.systems.compare import smile
from emohelp.systems.gist import GistFeatures
from tests.benchmarks.clock import EMOHELP, launch, python, seconds
from tests.peers import naplib_spectrogram

OPENSMILE_EVALUATION = """
import os, sys, opensmile
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
smile = opensmile.Smile(opensmile.FeatureSet.ComParE_2016, num_workers=os.cpu_count())
names = [os.path.basename(file) for file in sys.argv[1:]]
labels, speakers = [name[5] for name in names], [name[:2] for name in names]
said = cross_val_predict(
    make_pipeline(StandardScaler(), SVC(kernel="linear")), smile.process_files(sys.argv[1:]).values,
    labels, groups=speakers, cv=LeaveOneGroupOut(), n_jobs=-1)
print((said == labels).mean())
"""
LIBROSA_MFCC = """
import sys, librosa
samples, rate = librosa.load(sys.argv[1], sr=None)
librosa.feature.mfcc(y=samples, sr=rate)
"""


def beside(ours, peer):
    return {"ours": ours, "peer": peer, "times as fast": peer / ours}


def signal_code(clips):
    def timed(work, repeats=3):
        work(clips[0])
        with threadpool_limits(1):
            return seconds(lambda: [work(samples) for samples in clips], repeats)

    compare = timed(lambda samples: smile()(samples, 16000))
    return {
        f"spectrogram of {len(clips)} clips; naplib": beside(
            timed(lambda samples: auditory_spectrogram(samples, 16000)), timed(naplib_spectrogram())
        ),
        "audio to gist, with syllables; ComParE": beside(
            timed(lambda samples: GistFeatures().describe(Piece(samples))), compare
        ),
        "Polzehl's vector; ComParE": beside(
            timed(lambda samples: acoustic_vector(samples, 16000)), compare
        ),
    }


def encoder(clips, name="openai/whisper-small"):
    if not find_spec("transformers"):
        return {}
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    front_end = WhisperFeatureExtractor.from_pretrained(name)
    whisper = WhisperModel.from_pretrained(name).encoder

    def usual(samples):
        mel = front_end(samples, sampling_rate=16000, return_tensors="pt").input_features
        with torch.inference_mode():
            return np.array(
                [s.mean(1) for s in whisper(mel, output_hidden_states=True).hidden_states]
            )

    pooled_layers(clips[0], name), usual(clips[0])
    with threadpool_limits(1):
        ours = seconds(lambda: [pooled_layers(samples, name) for samples in clips], 1)
        peer = seconds(lambda: [usual(samples) for samples in clips], 1)
    return {f"encoder on {len(clips)} clips; transformers": beside(ours, peer)}


def commands(files):
    def best(work):
        work()
        return min(work().seconds for _ in range(3))

    librosa = best(lambda: python(LIBROSA_MFCC, files[0]))
    return {
        "light on EMO-DB, every core; openSMILE, scikit-learn": beside(
            min(launch(EMOHELP, "evaluate", "emodb").seconds for _ in range(2)),
            min(python(OPENSMILE_EVALUATION, *files).seconds for _ in range(2)),
        ),
        "emohelp --help; librosa": beside(best(lambda: launch(EMOHELP, "--help")), librosa),
        "emohelp predict, one clip; librosa": beside(
            best(lambda: launch(EMOHELP, "predict", files[0])), librosa
        ),
    }
