"""The paper's seven groups of low-level descriptors, one value every 10 ms."""

import numpy as np

from emohelp.errors import InputError
from emohelp.prosody import pitch, spectrum
from emohelp.prosody.formants import FORMANTS, formants
from emohelp.prosody.frames import FRAME_RATE, floored, frame, intensity, zero_crossing_rate

WINDOW_SECONDS = 0.025
SILENCE_DB = 25
GAP_DB = 40

MFCC_NAMES = [f"mfcc{k}" for k in range(spectrum.MFCCS)]
FORMANT_NAMES = [f"formant{k + 1}" for k in range(FORMANTS)]
BANDWIDTH_NAMES = [f"bandwidth{k + 1}" for k in range(FORMANTS)]

#: The group of every contour.
GROUPS = {
    "pitch": "pitch",
    "loudness": "loudness",
    **dict.fromkeys(MFCC_NAMES, "mfcc"),
    **dict.fromkeys(["centroid", "rolloff", "flux"], "spectral"),
    **dict.fromkeys(FORMANT_NAMES + BANDWIDTH_NAMES, "formants"),
    "intensity": "intensity",
    **dict.fromkeys(["hnr", "zcr"], "other"),
}


def describe(samples: np.ndarray, rate: int, *, guarded: bool = True) -> dict[str, np.ndarray]:
    """The contours of one turn.

    Every array has one value for each 10 ms. Contours are float32 and, but for ``f0``, finite.

    - ``time``: the frame's centre, in seconds
    - ``f0``: the fundamental as measured, in Hz; NaN where unvoiced
    - ``pitch``: semitones above 100 Hz, interpolated and smoothed
    - ``loudness``: summed over Bark bands, in relative units
    - ``mfcc0`` to ``mfcc15``: dB
    - ``centroid`` and ``rolloff`` in Hz, and ``flux``; in frames 40 dB under the turn's mean,
      these fade to the values of its mean spectrum
    - ``formant1`` to ``formant5`` and ``bandwidth1`` to ``bandwidth5``: Hz; see
      :func:`emohelp.prosody.formants.formants` for their meaning in the telephone band
    - ``intensity``: dB re full scale
    - ``hnr``: the harmonics-to-noise ratio, in dB
    - ``zcr``: zero crossings per second
    - ``voiced``, ``unvoiced``, ``silent``: booleans, of which one is true in each frame. A frame
      without pitch is silent if it lies 25 dB under the loudest.

    Parameters
    ----------
    samples : numpy.ndarray
        At least 20 ms of mono speech, without its leading and trailing pauses.
    rate : int
        8000 or 16000 Hz.
    guarded : bool
        Whether the pitch is guarded against octave errors.

    Returns
    -------
    dict of str to numpy.ndarray
        The contours, by the names above.

    Examples
    --------
    >>> buzz = np.arange(8000) % 80 / 80 - 0.5  # half a second at 200 Hz
    >>> round(float(describe(buzz, 16_000)["pitch"][25]))
    12
    """
    samples = _checked(samples, rate)
    frames = frame(samples, rate, seconds=WINDOW_SECONDS)
    power = floored(spectrum.power_spectrum(frames, round(rate / spectrum.BIN_HZ)))
    f0, periodicity = pitch.track(samples, rate, guarded=guarded)
    frequencies, bandwidths = formants(power)
    level = intensity(frames)
    # In a mute gap the flat floor would throw the roll-off into a band that the channel lacks.
    shaped = power + power.mean(axis=0) * 10 ** (-GAP_DB / 10)
    contours = {
        "time": (np.arange(len(frames)) + 0.5) / FRAME_RATE,
        "f0": f0,
        "pitch": pitch.semitones(f0),
        "loudness": spectrum.loudness(power),
        **dict(zip(MFCC_NAMES, spectrum.mfcc(power).T, strict=True)),
        "centroid": spectrum.centroid(shaped),
        "rolloff": spectrum.roll_off(shaped),
        "flux": spectrum.flux(shaped),
        **dict(zip(FORMANT_NAMES, frequencies, strict=True)),
        **dict(zip(BANDWIDTH_NAMES, bandwidths, strict=True)),
        "intensity": level,
        "hnr": pitch.harmonics_to_noise(periodicity),
        "zcr": zero_crossing_rate(samples, rate, seconds=WINDOW_SECONDS),
    }
    voiced = ~np.isnan(f0)
    silent = ~voiced & ((level < level.max() - SILENCE_DB) | ~samples.any())
    classes = {"voiced": voiced, "unvoiced": ~voiced & ~silent, "silent": silent}
    return {name: np.asarray(values, np.float32) for name, values in contours.items()} | classes


def _checked(samples: np.ndarray, rate: int) -> np.ndarray:
    if rate not in (8000, 16_000):
        raise InputError(f"invalid sample rate {rate} Hz; resample to 8000 or 16000 Hz")
    samples = np.asarray(samples, np.float32)
    if samples.ndim != 1 or not np.isfinite(samples).all():
        raise InputError("invalid samples; pass finite mono audio, of shape (frames,)")
    if len(samples) < 2 * rate // FRAME_RATE:
        raise InputError("too short: contours need at least 20 ms of audio")
    return samples
