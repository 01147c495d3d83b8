"""The first layers of w2v-BERT 2.0, a conformer, in 8-bit weights."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from emohelp.audio import RATE
from emohelp.environment import require_extra
from emohelp.pretrained.hub import Encoder
from emohelp.pretrained.pooling import pooled

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from emohelp.pretrained.graph import Graph

# The lower layers carry over worse to a left-out corpus, and the higher ones add only time.
FIRST_LAYER, LAST_LAYER = 9, 16
HEADS, WIDTH = 16, 1024
_BEHIND, _AHEAD = 64, 8  # frames up to which attention tells distances apart


def _convert(weights: Path) -> bytes:
    from emohelp.pretrained.graph import Graph

    graph = Graph(weights)
    state = graph.norm("input", "feature_projection.layer_norm")
    state = graph.dense(state, "feature_projection.projection")
    distances, states = _distances(graph, state), []
    for number in range(LAST_LAYER):
        layer = f"encoder.layers.{number}"
        state = graph("Add", state, _feed_forward(graph, state, f"{layer}.ffn1"))
        state = graph("Add", state, _attention(graph, state, f"{layer}.self_attn", distances))
        state = graph("Add", state, _convolution(graph, state, f"{layer}.conv_module"))
        state = graph("Add", state, _feed_forward(graph, state, f"{layer}.ffn2"))
        states.append(state := graph.norm(state, f"{layer}.final_layer_norm"))
    return graph.finish(states[FIRST_LAYER - 1 :])


def _feed_forward(graph: "Graph", state: str, name: str) -> str:
    wide = graph.dense(graph.norm(state, f"{name}_layer_norm"), f"{name}.intermediate_dense")
    return graph.dense(graph.swish(wide), f"{name}.output_dense", gain=0.5)


def _distances(graph: "Graph", state: str) -> str:
    """For each head and pair of frames, the row of the distance embedding that it takes."""
    count = graph("Squeeze", graph("Shape", state, start=1, end=2))
    frames = graph("Range", np.array(0), count, np.array(1))
    apart = graph("Sub", frames, graph("Unsqueeze", frames, [1]))
    rows = graph("Add", graph("Clip", apart, np.array(-_BEHIND), np.array(_AHEAD)), [_BEHIND])
    return graph("Expand", rows, [1, HEADS, 1, 1])


def _attention(graph: "Graph", state: str, name: str, distances: str) -> str:
    normed = graph.norm(state, f"{name}_layer_norm")
    query, key, value = (graph.dense(normed, f"{name}.linear_{x}") for x in "qkv")
    by_head = graph("Transpose", graph("Reshape", query, [1, 0, HEADS, -1]), perm=[0, 2, 1, 3])
    embedding = graph.weight(f"{name}.distance_embedding.weight").T / (WIDTH / HEADS) ** 0.5
    bias = graph("GatherElements", graph("MatMul", by_head, embedding), distances, axis=3)
    return graph.dense(graph.attention(query, key, value, HEADS, bias), f"{name}.linear_out")


def _convolution(graph: "Graph", state: str, name: str) -> str:
    normed = graph.norm(state, f"{name}.layer_norm")
    halves = slice(WIDTH), slice(WIDTH, None)
    signal, gate = (graph.dense(normed, f"{name}.pointwise_conv1", rows=rows) for rows in halves)
    gated = graph("Transpose", graph("Mul", signal, graph("Sigmoid", gate)), perm=[0, 2, 1])
    kernel = graph.weight(f"{name}.depthwise_conv.weight")
    causal = graph("Conv", gated, kernel, group=WIDTH, pads=[kernel.shape[2] - 1, 0])
    normed = graph.norm(graph("Transpose", causal, perm=[0, 2, 1]), f"{name}.depthwise_layer_norm")
    return graph.dense(graph.swish(normed), f"{name}.pointwise_conv2")


ENCODER = Encoder(
    "facebook/w2v-bert-2.0",
    revision="da985ba0987f70aaeb84a80f2851cfac8c697a7b",
    sha256="eb890c9660ed6e3414b6812e27257b8ce5454365d5490d3ad581ea60b93be043",
    megabytes=2322,
    convert=_convert,
    version=2,
)


def session() -> "InferenceSession":
    """Load the encoder, or raise if it cannot be had."""
    require_extra("encoder")
    _front_end()  # threads must not race to import transformers
    return ENCODER.session()


def pooled_layers(samples: np.ndarray) -> np.ndarray:
    """The features of speech at 16 kHz."""
    return pooled(ENCODER.states(filterbanks(samples)), samples)


def filterbanks(samples: np.ndarray) -> np.ndarray:
    """The model's input, shaped (frames, 160). Each band is standardised within the utterance."""
    return _front_end()(
        samples, sampling_rate=RATE, padding=False, return_attention_mask=False
    ).input_features[0]


@cache
def _front_end() -> Any:
    from transformers import SeamlessM4TFeatureExtractor

    return SeamlessM4TFeatureExtractor()
