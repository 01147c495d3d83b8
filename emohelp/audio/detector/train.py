"""Train the speech detector: ``python -m emohelp.audio.detector.train FOLDER``.

The manual's page on speech says what the folder holds. Training needs torch and espeak-ng.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from emohelp.audio.detector import BANDS, DILATIONS, WEIGHTS, _features
from emohelp.audio.detector.material import Material, gather
from emohelp.audio.detector.scenes import Scenes

CHANNELS = 96
STEPS = 22000
BATCH = 32
FRESH = 12  # new scenes a step: mixing one costs more than learning from it
POOL = 4000


def train(material: Material, path: Path, *, steps: int = STEPS) -> None:
    """Fit the network, and write its layers to ``path`` as it goes."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    scenes = Scenes(material, rng)
    widths = [2 * BANDS + 2] + [CHANNELS] * len(DILATIONS)
    layers = [torch.nn.Linear(3 * width, CHANNELS) for width in widths]
    layers.append(torch.nn.Linear(CHANNELS, 4))
    matrices = [layer.weight for layer in layers[:-1]]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.012, weight_decay=0.03),
        torch.optim.AdamW([layers[-1].weight, *(layer.bias for layer in layers)], lr=0.003),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min(step / 50, 1 - step / steps))
        for each in optimisers
    ]
    pool: list[tuple[np.ndarray, np.ndarray]] = []
    losses = []
    for step in range(1, steps + 1):
        drawn = [scenes.draw() for _ in range(FRESH)]
        fresh = [(_features(samples), labels) for samples, labels in drawn]
        pool = pool[-POOL:] + fresh
        batch = fresh + [pool[index] for index in rng.integers(len(pool), size=BATCH - FRESH)]
        rows, labels = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            scores = _forward(layers, rows)
        loss = _loss(scores.float(), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        losses.append(loss.item())
        if step % 200 == 0 or step == steps:
            print(f"step {step}: loss {np.mean(losses[-200:]):.3f}", flush=True)
            stacked = [torch.vstack([layer.weight.T, layer.bias]) for layer in layers]
            np.savez_compressed(path, *(layer.detach().half().numpy() for layer in stacked))


def _forward(layers: list[torch.nn.Linear], rows: torch.Tensor) -> torch.Tensor:
    def convolve(rows: torch.Tensor, layer: torch.nn.Linear, dilation: int) -> torch.Tensor:
        padded = functional.pad(rows, (0, 0, dilation, dilation))
        taps = [padded[:, : -2 * dilation], rows, padded[:, 2 * dilation :]]
        return layer(torch.cat(taps, dim=2)).relu()

    hidden = convolve(rows.bfloat16(), layers[0], 1)
    for layer, dilation in zip(layers[1:-1], DILATIONS, strict=True):
        hidden = hidden + convolve(hidden, layer, dilation)
    return layers[-1](hidden).reshape(len(rows), -1, 2)


def _loss(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    entropy = functional.binary_cross_entropy_with_logits
    spoken = labels[..., 0]
    beside = functional.max_pool1d(spoken, 101, 1, 50)
    # One false alarm gives a whole recording an emotion, so each scene's best moment counts too.
    best = functional.avg_pool1d(scores[..., 0], 15, 1).amax(dim=1)
    return (
        entropy(scores[..., 0], spoken)
        + 2 * entropy(scores[..., 1], labels[..., 1], weight=beside)
        + 0.2 * entropy(best, spoken.amax(dim=1))
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    train(gather(parser.parse_args().folder, held_out=False), WEIGHTS)
