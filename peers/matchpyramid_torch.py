#!/usr/bin/env python3
"""The speed peer for MatchPyramid: the `iiith` and `pang` presets in PyTorch.

    matchpyramid_torch.py [--device cuda] < WORKLOAD.json

The workload holds the settings, and pairs as word ids. compare.py passes it on from benches/peer.rs.
Each preset is timed with two forms of dynamic pooling. "gathered" stretches each padded image over a fixed
size and then pools all at once, as the model's authors do. "looped" calls adaptive_max_pool2d for each pair.
Batches are made before the clock starts. The last line printed is JSON.
"""

import argparse
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

# As in mhcnn_torch.py: with glibc's defaults PyTorch loses much time to fresh pages.
if "MALLOC_MMAP_MAX_" not in os.environ:
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(16 << 30))
    os.execv(sys.executable, [sys.executable, *sys.argv])

import torch
import torch.nn.functional as F
from torch import Tensor, nn

TRAIN_BATCH, SCORE_BATCH = 32, 128
Pair = tuple[list[int], list[int], bool]


class Batch(NamedTuple):
    left: Tensor
    right: Tensor
    sizes: list[tuple[int, int]]
    stretch: Tensor
    labels: Tensor


def make_batch(pairs: list[Pair], pooled: list[int], device: str) -> Batch:
    """Id 0 pads. `stretch` names the cell that each place of the stretched image repeats."""
    sides = [
        [torch.tensor(ids) + 1 for ids in side] for side in ([p[0] for p in pairs], [p[1] for p in pairs])
    ]
    left, right = (nn.utils.rnn.pad_sequence(side, batch_first=True) for side in sides)
    sizes = [(len(pair[0]), len(pair[1])) for pair in pairs]
    tall, wide = (
        -(-side.shape[1] // parts) * parts for side, parts in zip((left, right), pooled, strict=True)
    )
    stretch = [
        (torch.arange(tall) * rows // tall)[:, None] * right.shape[1] + torch.arange(wide) * columns // wide
        for rows, columns in sizes
    ]
    labels = torch.tensor([int(pair[2]) for pair in pairs])
    return Batch(left.to(device), right.to(device), sizes, torch.stack(stretch).to(device), labels.to(device))


class Pyramid(nn.Module):
    def __init__(self, config: dict[str, Any], rows: int, form: str) -> None:
        super().__init__()
        self.levels, self.form, self.rate = config["levels"], form, config["dropout"]
        tables = 1 if config["shared_table"] else 2
        self.tables = nn.ModuleList(nn.Embedding(rows + 1, config["embedding"], 0) for _ in range(tables))
        channels = [1, *(level["filters"] for level in self.levels)]
        self.convs = nn.ModuleList(
            nn.Conv2d(inputs, level["filters"], level["width"], padding="same")
            for inputs, level in zip(channels, self.levels, strict=False)
        )
        top = channels[-1] * self.levels[-1]["pooled"][0] * self.levels[-1]["pooled"][1]
        self.hidden = nn.Linear(top, config["hidden"]) if config["hidden"] else None
        self.head = nn.Linear(config["hidden"] or top, 2)

    def pool_first(self, x: Tensor, batch: Batch) -> Tensor:
        size = self.levels[0]["pooled"]
        if self.form == "looped":
            images = zip(x.unbind(), batch.sizes, strict=True)
            return torch.stack([F.adaptive_max_pool2d(image[:, :r, :c], size) for image, (r, c) in images])
        _, tall, wide = batch.stretch.shape
        x = x.flatten(2).gather(2, batch.stretch.flatten(1)[:, None].expand(-1, x.shape[1], -1))
        return F.max_pool2d(x.unflatten(2, (tall, wide)), (tall // size[0], wide // size[1]))

    def forward(self, batch: Batch) -> Tensor:
        x = (self.tables[0](batch.left) @ self.tables[-1](batch.right).mT)[:, None]
        # ReLU commutes with the maximum, and is cheaper after it.
        x = F.relu(self.pool_first(self.convs[0](x), batch))
        for conv, level in zip(self.convs[1:], self.levels[1:], strict=True):
            x = F.relu(F.adaptive_max_pool2d(conv(x), level["pooled"]))
        x = x.flatten(1)
        if self.hidden is not None:
            x = F.relu(self.hidden(F.dropout(x, self.rate, self.training)))
        return self.head(F.dropout(x, self.rate, self.training))


def median_seconds(run: Callable[[], None], device: str) -> float:
    """The first of four runs is a warm-up."""
    times = []
    for _ in range(4):
        started = time.perf_counter()
        run()
        if device == "cuda":
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def measure(preset: dict[str, Any], form: str, device: str) -> dict[str, float]:
    pairs, model = preset["pairs"], Pyramid(preset["config"], preset["rows"], form).to(device)
    adam = torch.optim.Adam(model.parameters(), fused=True)
    training, scoring = (
        [
            make_batch(pairs[at : at + size], model.levels[0]["pooled"], device)
            for at in range(0, len(pairs), size)
        ]
        for size in (TRAIN_BATCH, SCORE_BATCH)
    )

    def epoch() -> None:
        model.train()
        for batch in training:
            adam.zero_grad()
            F.cross_entropy(model(batch), batch.labels).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            adam.step()

    def score() -> None:
        model.eval()
        with torch.inference_mode():
            for batch in scoring:
                model(batch)

    return {
        name: len(pairs) / median_seconds(run, device) for name, run in (("train", epoch), ("score", score))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    presets = json.load(sys.stdin)
    forms = ("gathered", "looped")
    print(
        json.dumps(
            {name: {f: measure(preset, f, args.device) for f in forms} for name, preset in presets.items()}
        )
    )


if __name__ == "__main__":
    main()
