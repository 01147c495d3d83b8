"""Pool the layers of a frozen speech encoder over time."""

from typing import Any

import numpy as np

from emohelp.audio import RATE
from emohelp.pretrained.loading import load


def pooled_layers(samples: np.ndarray, name: str, revision: str | None = None) -> np.ndarray:
    """Mean and standard deviation over time of each layer, shaped (2, layers, width).

    ``samples`` is at most 30 s at 16 kHz. ``name`` is a Whisper, wav2vec 2.0 or w2v-BERT type of model.
    """
    import torch

    model, front_end = load(name, "AutoModel", revision)
    inputs = front_end(samples, sampling_rate=RATE, padding="longest", return_tensors="pt")
    values = inputs[model.main_input_name].to(model.device, model.dtype)
    with torch.inference_mode():
        if model.config.model_type == "whisper":
            layers = whisper_layers(model.encoder, values)
        else:
            layers = model(values, output_hidden_states=True).hidden_states
        states = torch.cat(list(layers)).float()
        return torch.stack([states.mean(dim=1), states.std(dim=1)]).cpu().numpy()


def whisper_layers(encoder: Any, mel: Any) -> list[Any]:
    """Whisper's hidden states on a clip's own length. Its usual call pads every clip to 30 s."""
    from torch.nn.functional import gelu

    state = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)
    states = [state + encoder.embed_positions.weight[: state.shape[1]]]
    for layer in encoder.layers:
        states.append(layer(states[-1], None))
    return [*states[:-1], encoder.layer_norm(states[-1])]
