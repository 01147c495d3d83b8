"""Write an encoder's layers as an ONNX graph with 8-bit weights, for ONNX Runtime to run."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"
# Seven of the eight bits: processors without VNNI add products in 16 bits, and would overflow.
_STEPS = 63


class Graph:
    """Each call adds an operation and returns the name of its result. The input is ``"input"``."""

    def __init__(self, weights: Path) -> None:
        self._file = safe_open(weights, "np")
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> np.ndarray:
        """One of the makers' arrays."""
        return self._file.get_tensor(name).astype(np.float32)

    def __call__(self, operation: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        result = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def dense(self, state: str, name: str, *, rows: slice = slice(None), gain: float = 1) -> str:
        """A linear layer in whole numbers, with a scale for each output."""
        weights = gain * self.weight(f"{name}.weight")[rows].squeeze()
        has_bias = f"{name}.bias" in self._file.keys()  # noqa: SIM118 (it is no dict)
        bias = [gain * self.weight(f"{name}.bias")] if has_bias else []
        scales = np.abs(weights).max(axis=1) / _STEPS + np.float32(1e-12)
        whole = np.round(weights / scales[:, None]).astype(np.int8).T
        return self("DynamicQuantizeMatMul", state, whole, scales, "", *bias, domain=_RUNTIME)

    def norm(self, state: str, name: str) -> str:
        """Layer normalisation."""
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self("LayerNormalization", state, scale, shift)

    def attention(self, query: str, key: str, value: str, heads: int, bias: str = "") -> str:
        """Multi-head attention of (1, frames, width), with an optional bias on its logits."""
        extra = ["", "", bias] if bias else []
        return self(
            "MultiHeadAttention", query, key, value, *extra, num_heads=heads, domain=_RUNTIME
        )

    def swish(self, state: str) -> str:
        """``x sigmoid(x)``."""
        return self("QuickGelu", state, alpha=1.0, domain=_RUNTIME)

    def finish(self, states: list[str]) -> bytes:
        """The model whose output is the states, shaped (layers, frames, width)."""
        ends = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)]
            for name in ("input", self("Concat", *states, axis=0))
        )
        graph = helper.make_graph(self._nodes, "encoder", *ends, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()

    def _constant(self, values: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name
