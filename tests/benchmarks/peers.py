"""Our work beside the same work by others."""

import subprocess
import sys

from threadpoolctl import threadpool_limits

from emohelp import corpora
from emohelp.attention.cochlea import auditory_spectrogram
from emohelp.audio import files
from emohelp.environment import BUNDLE
from tests.benchmarks.clock import EMOHELP, ONE_CORE, launch, python, seconds
from tests.peers import naplib_spectrogram

OPENSMILE_FEATURES = """
import sys, numpy, opensmile
numpy.save("f", opensmile.Smile(opensmile.FeatureSet.ComParE_2016).process_files(sys.argv[1:]))
"""
# It prints the seconds for each clip, once loaded.
TRANSFORMERS_PADDED = """
import sys, time, soundfile, torch, transformers
transformers.logging.disable_progress_bar()
front_end = transformers.WhisperFeatureExtractor.from_pretrained("openai/whisper-small")
encoder = transformers.WhisperModel.from_pretrained("openai/whisper-small").encoder
started = time.perf_counter()
for file in sys.argv[1:]:
    mel = front_end(soundfile.read(file)[0], sampling_rate=16000, return_tensors="pt").input_features
    with torch.inference_mode():
        [state.mean(1) for state in encoder(mel, output_hidden_states=True).hidden_states]
print((time.perf_counter() - started) / len(sys.argv[1:]))
"""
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


def best(work, repeats=3):
    work()
    return min(work().seconds for _ in range(repeats))


def extracting(_):
    paths = list(corpora.load("cremad").file)
    clips = [files.read(path) for path in paths[::20]]

    def timed(work):
        work(clips[0])
        with threadpool_limits(1):
            return seconds(lambda: [work(samples) for samples in clips], 2)

    rows = {
        f"spectrogram of {len(clips)} clips; naplib": beside(
            timed(lambda samples: auditory_spectrogram(samples, 16000)), timed(naplib_spectrogram())
        )
    }
    peer = python(OPENSMILE_FEATURES, *paths, **ONE_CORE).seconds
    for system in ("gist", "prosody", "light"):
        command = EMOHELP, "features", "--system", system, "--out", "f.npz"
        launch(*command, paths[0])  # compiles
        ours = launch(*command, *paths, **ONE_CORE).seconds
        rows[f"{system} features of {len(paths)} clips, one core; openSMILE"] = beside(ours, peer)
    return rows


def evaluating(scratch):
    paths = list(corpora.load("emodb").file)
    released = subprocess.check_output(["git", "-C", BUNDLE, "archive", "eae3118"])
    subprocess.run(["tar", "x", "-C", scratch], input=released, check=True)
    emohelp, then = (sys.executable, "-m", "emohelp"), {"PYTHONPATH": str(scratch)}
    gist = *emohelp, "evaluate", "emodb", "--system", "gist"
    for variables in ({}, then):  # compiles
        launch(*gist, EMOHELP_DEMO="1", **variables)
    return {
        "evaluate light on EMO-DB; openSMILE and scikit-learn": beside(
            best(lambda: launch(EMOHELP, "evaluate", "emodb"), 1),
            python(OPENSMILE_EVALUATION, *paths).seconds,
        ),
        "evaluate gist on EMO-DB; emohelp 0.1.0": beside(
            launch(*gist).seconds, launch(*gist, **then).seconds
        ),
    }


def predicting(_):
    paths = list(corpora.load("cremad").file)[:1000]
    librosa = best(lambda: python(LIBROSA_MFCC, paths[0]))
    each = float(python(TRANSFORMERS_PADDED, *paths[::125]).output)
    return {
        "predict one clip, whole process; a librosa MFCC script": beside(
            best(lambda: launch(EMOHELP, "predict", paths[0])), librosa
        ),
        "predict 1000 clips; transformers, padded (scaled from 8 clips)": beside(
            launch(EMOHELP, "predict", *paths).seconds, 1000 * each
        ),
    }
