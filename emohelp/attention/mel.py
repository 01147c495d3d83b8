"""A mel spectrogram with the cochlea's shape, to measure what the cochlea adds."""

import numpy as np

from emohelp.attention.cochlea import CENTRES, CHANNELS, FRAME_RATE
from emohelp.audio import RATE


def mel_spectrogram(samples: np.ndarray) -> np.ndarray:
    """Magnitudes of 20 ms frames in 128 mel bands over the cochlea's range: (frames, 128)."""
    hop = RATE // FRAME_RATE
    padded = np.pad(samples, (hop, 0))
    frames = np.lib.stride_tricks.sliding_window_view(padded, 2 * hop)[::hop]
    window = np.hanning(2 * hop)
    spectrum = np.abs(np.fft.rfft(frames * window / window.sum(), 1024))
    mels = np.log1p(np.fft.rfftfreq(1024, 1 / RATE) / 700)
    low, high = np.log1p(CENTRES[[0, -1]] / 700)
    centres, step = np.linspace(low, high, CHANNELS, retstep=True)
    triangles = np.maximum(0, 1 - np.abs(mels[:, None] - centres) / step)
    return (spectrum @ (triangles / triangles.sum(axis=0))).astype(np.float32)
