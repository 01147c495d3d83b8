"""How a contour moves over an utterance, whatever its mean."""

from functools import cache

import numpy as np
import scipy.fft

from emohelp.prosody.contours import delta
from emohelp.prosody.frames import FRAME_RATE, hann

CONTOURS = ("pitch", "intensity", "loudness", "hnr", "mfcc1", "mfcc2", "flux", "centroid")
RHYTHM_EDGES = (0.3, 1, 2, 3, 4.5, 6.5, 9, 13, 20, 32, 50)  # Hz
HEIGHTS = (0.25, 0.5, 0.75, 0.9)


def shapes(contours: np.ndarray) -> np.ndarray:
    """29 measures of each row of (contours, frames), shaped (29, contours).

    In order: the mean and spread of each fifth; the share of time rising; the mean rise and fall;
    the places of the maximum and minimum; the share of time above four heights of the range; and
    the log energy in ten bands of rhythm.
    """
    moving = contours - contours.mean(axis=1, keepdims=True)
    frames = moving.shape[1]
    fifths = np.array_split(moving, 5, axis=1)
    change = delta(moving)
    rising, falling = (change > 0).sum(axis=1), (change < 0).sum(axis=1)
    height = (moving - moving.min(axis=1, keepdims=True)) / (np.ptp(moving, axis=1)[:, None] + 1e-9)
    size = max(2048, 1 << frames.bit_length())
    rhythm = np.abs(scipy.fft.rfft(moving * hann(frames), size)) ** 2 / frames @ _rhythm_bands(size)
    return np.vstack(
        [
            [part.mean(axis=1) for part in fifths],
            [part.std(axis=1) for part in fifths],
            rising / frames,
            np.maximum(change, 0).sum(axis=1) / (rising + 1),
            np.minimum(change, 0).sum(axis=1) / (falling + 1),
            moving.argmax(axis=1) / frames,
            moving.argmin(axis=1) / frames,
            (height > np.array(HEIGHTS)[:, None, None]).mean(axis=2),
            np.log(rhythm.T + 1e-8),
        ]
    )


@cache
def _rhythm_bands(size: int) -> np.ndarray:
    band = np.digitize(np.fft.rfftfreq(size, 1 / FRAME_RATE), RHYTHM_EDGES)
    members = band[:, None] == np.arange(1, len(RHYTHM_EDGES))
    return (members / members.sum(axis=0)).astype(np.float32)
