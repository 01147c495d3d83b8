"""Whisper's encoder on a clip's own length, with no torch."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from emohelp.audio import RATE
from emohelp.environment import require_extra
from emohelp.pretrained.hub import Encoder
from emohelp.pretrained.pooling import pooled

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# Of twelve layers, these carried over best to a left-out corpus.
FIRST_LAYER, LAST_LAYER = 3, 8
HEADS, BANDS = 12, 80
_WINDOW, _HOP = 400, 160


def _convert(weights: Path) -> bytes:
    from emohelp.pretrained.graph import Graph

    graph, state = Graph(weights), "input"
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel, bias = (graph.weight(f"model.encoder.{name}.{part}") for part in ("weight", "bias"))
        state = graph("Gelu", graph("Conv", state, kernel, bias, pads=[1, 1], strides=[stride]))
    state = graph("Transpose", state, perm=[0, 2, 1])
    places = graph.weight("model.encoder.embed_positions.weight")
    states = [
        graph("Add", state, graph("Slice", places, [0], graph("Shape", state, start=1, end=2)))
    ]
    for number in range(LAST_LAYER):
        layer = f"model.encoder.layers.{number}"
        normed = graph.norm(states[-1], f"{layer}.self_attn_layer_norm")
        query, key, value = (graph.dense(normed, f"{layer}.self_attn.{x}_proj") for x in "qkv")
        heard = graph.attention(query, key, value, HEADS)
        state = graph("Add", states[-1], graph.dense(heard, f"{layer}.self_attn.out_proj"))
        wide = graph.dense(graph.norm(state, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        states.append(graph("Add", state, graph.dense(graph("Gelu", wide), f"{layer}.fc2")))
    return graph.finish(states[FIRST_LAYER:])


ENCODER = Encoder(
    "openai/whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    sha256="1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    megabytes=967,
    convert=_convert,
    version=2,
)


def session() -> "InferenceSession":
    """Load the encoder, or raise if it cannot be had."""
    require_extra("standard")
    return ENCODER.session()


def pooled_layers(samples: np.ndarray) -> np.ndarray:
    """The features of at most 30 s of speech at 16 kHz."""
    return pooled(ENCODER.states(log_mel(samples)), samples)


def log_mel(samples: np.ndarray) -> np.ndarray:
    """Whisper's input, shaped (80, frames): 80 dB of a mel spectrogram."""
    padded = np.pad(samples, _WINDOW // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    window = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
    levels = np.log10(np.maximum(np.abs(np.fft.rfft(frames * window)) ** 2 @ _triangles(), 1e-10))
    return (np.maximum(levels, levels.max() - 8).T + 4) / 4


@cache
def _triangles() -> np.ndarray:
    """Slaney's mel filters, of equal area: linear up to 1 kHz, and logarithmic above."""
    mels = np.linspace(0, 15 + 27 * np.log(RATE / 2000) / np.log(6.4), BANDS + 2)
    edges = np.where(mels < 15, 200 * mels / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    low, peak, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)[:, None]
    shapes = np.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak))
    return (np.maximum(shapes, 0) * 2 / (high - low)).astype(np.float32)
