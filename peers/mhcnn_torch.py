#!/usr/bin/env python3
"""The speed peer: MHCNN in PyTorch, at the sizes of the `paper` preset.

    mhcnn_torch.py kernel [--device cuda]        word-level ACNN on the standard batch, and a large product
    mhcnn_torch.py train CORPUS.jsonl [...]      whole training steps, with Adam and SparseAdam, and inference

Each is timed in two forms. "padded" is what PyTorch users write: conv1d over padded
sentences. "packed" skips padding and convolves each distinct word once. Compare with the
faster one. The last line printed is JSON.
"""

import argparse
import json
import os
import random
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

# glibc hands large blocks back to the kernel by default, which halves PyTorch's CPU speed here.
if "MALLOC_MMAP_MAX_" not in os.environ:
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(16 << 30))
    os.execv(sys.executable, [sys.executable, *sys.argv])

import torch
import torch.nn.functional as F
from torch import Tensor, nn

VOCAB, AUTHORS, DIM, WIDTH, MAX_WORDS, MAX_SENTENCES, BATCH = 50_000, 20_000, 128, 3, 40, 300, 32
SECTIONS = ["abstract", "introduction", "related_work", "methods", "conclusion"]


class Pool(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.context = nn.Linear(DIM, DIM), nn.Linear(DIM, 1, bias=False)

    def padded(self, x: Tensor, mask: Tensor) -> Tensor:
        z = torch.tanh(self.project(x))
        return (z * torch.softmax(self.context(z).masked_fill(~mask[..., None], -1e9), 1)).sum(1)

    def packed(self, x: Tensor, owner: Tensor, count: int) -> Tensor:
        z = torch.tanh(self.project(x))
        weight = self.context(z).exp()
        total = weight.new_zeros(count, 1).index_add(0, owner, weight)
        return z.new_zeros(count, DIM).index_add(0, owner, z * weight) / total


class Acnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv, self.pool = nn.Conv1d(DIM, DIM, WIDTH), Pool()

    def padded(self, x: Tensor, mask: Tensor) -> Tensor:
        return self.pool.padded(F.relu(self.conv(x.transpose(1, 2))).transpose(1, 2), mask)

    def packed(self, distinct: Tensor, taps: Tensor, owner: Tensor, count: int) -> Tensor:
        table = (distinct @ self.conv.weight.permute(1, 2, 0).flatten(1)).view(-1, DIM)
        windows = F.embedding_bag(taps, table, mode="sum") + self.conv.bias
        return self.pool.packed(F.relu(windows), owner, count)


def pad(rows: list[list[int]], device: str) -> tuple[Tensor, Tensor]:
    """Ids padded with 0, and the mask of real windows (one at least per row)."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(r + [0] * (WIDTH - len(r))) for r in rows], True)
    windows = torch.tensor([max(1, len(r) - WIDTH + 1) for r in rows])
    return ids.to(device), (torch.arange(ids.shape[1] - WIDTH + 1) < windows[:, None]).to(device)


class Sentences:
    """A batch of sentences indexed for both forms. Indexing is not timed."""

    def __init__(self, sentences: list[list[int]], device: str) -> None:
        self.ids, self.mask = pad(sentences, device)
        self.distinct, local = self.ids.unique(return_inverse=True)
        self.taps = local.unfold(1, WIDTH, 1)[self.mask] * WIDTH + torch.arange(WIDTH, device=device)
        self.owner = self.mask.nonzero()[:, 0]
        self.tokens = sum(map(len, sentences))


class Words(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed, self.acnn = nn.Embedding(VOCAB, DIM), Acnn()

    def forward(self, s: Sentences, form: str) -> Tensor:
        if form == "padded":
            return self.acnn.padded(self.embed(s.ids), s.mask)
        return self.acnn.packed(self.embed(s.distinct), s.taps, s.owner, len(s.ids))


class Mhcnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.sentences, self.paper = Words(), Acnn(), Pool()
        self.authors, self.gamma = nn.Embedding(AUTHORS, DIM), nn.Parameter(torch.ones(7, 1) / 7)
        self.head = nn.Sequential(nn.Dropout(0.5), nn.Linear(DIM, 2))

    def forward(self, batch: dict[str, Any], form: str) -> Tensor:
        rows = F.pad(self.words(batch["sentences"], form), (0, 0, 1, 0))
        parts = [rows[batch["titles"]], (self.authors(batch["authors"]) * self.gamma).sum(1)]
        parts += [self.sentences.padded(F.embedding(ids, rows), mask) for ids, mask in batch["sections"]]
        stacked = torch.stack(parts, 1)
        return self.head(self.paper.padded(stacked, stacked.new_ones(stacked.shape[:2], dtype=torch.bool)))


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def median_ms(run: Callable[[], None], repeats: int) -> float:
    times = [seconds(run) for _ in range(repeats + 1)]
    return round(statistics.median(times[1:]) * 1e3, 2)


def product_rate(device: str) -> float:
    """Operations a second in a large product: the best of any run and library, since it sets a floor."""
    size = 2048 if device == "cpu" else 8192
    left, right = torch.randn(size, size, device=device), torch.randn(size, size, device=device)
    out = torch.empty_like(left)
    products: list[Callable[[], object]] = [lambda: torch.mm(left, right, out=out)[0, 0].item()]
    # MKL, which `mm` calls, is slow on some processors that oneDNN serves well.
    if device == "cpu" and torch.backends.mkldnn.is_available():
        blocked = left.to_mkldnn(), right.to_mkldnn()
        products.append(lambda: F.linear(*blocked))
    return 2 * size**3 / min(seconds(product) for product in products for _ in range(12))


def kernel(args: argparse.Namespace) -> dict[str, Any]:
    rng = random.Random(0)

    def word() -> int:
        return int(VOCAB ** (rng.random() ** 1.3)) % VOCAB

    batch = Sentences([[word() for _ in range(rng.randint(5, 40))] for _ in range(4096)], args.device)
    model = Words().to(args.device)
    result: dict[str, Any] = {"tokens": batch.tokens, "product_flop_per_s": product_rate(args.device)}
    for form in ("padded", "packed"):

        def forward(form: str = form) -> None:
            with torch.no_grad():
                model(batch, form).sum().item()

        def both(form: str = form) -> None:
            grads = torch.autograd.grad(model(batch, form).sum(), list(model.parameters()))
            float(sum(g.sum() for g in grads))

        result[form] = {"forward_ms": median_ms(forward, 7), "forward_backward_ms": median_ms(both, 7)}
    return result


def collate(papers: list[dict[str, Any]], vocab: dict[str, int], device: str) -> dict[str, Any]:
    sentences: list[list[int]] = []

    def add(text: str) -> int:
        sentences.append([vocab.get(w, 1) for w in re.findall(r"\w+", text.lower())[:MAX_WORDS]])
        return len(sentences)

    sections = [
        pad([[add(s) for s in p.get(k, [])[:MAX_SENTENCES]] for p in papers], device) for k in SECTIONS
    ]
    return {
        "sections": sections,
        "titles": torch.tensor([add(p["title"]) for p in papers], device=device),
        "authors": torch.randint(AUTHORS, (len(papers), 7), device=device),
        "labels": torch.tensor([int(p["accepted"]) for p in papers], device=device),
        "sentences": Sentences(sentences, device),
    }


def sparse_training(batches: list[dict[str, Any]], form: str, device: str) -> Callable[[], None]:
    """A pass over the batches in which only the embeddings' used rows have a gradient and an update."""
    model = Mhcnn().to(device)
    model.words.embed.sparse = model.authors.sparse = True
    tables = [model.words.embed.weight, model.authors.weight]
    others = [p for p in model.parameters() if all(p is not table for table in tables)]
    optimizers = [torch.optim.SparseAdam(tables), torch.optim.Adam(others, fused=True)]

    def fit() -> None:
        for batch in batches:
            model.zero_grad()
            loss = F.cross_entropy(model(batch, form), batch["labels"])
            loss.backward()
            # `clip_grad_norm_` takes no sparse gradient.
            for table in tables:
                table.grad = table.grad.coalesce()
            gradients = [table.grad.values() for table in tables] + [p.grad for p in others]
            torch._foreach_mul_(gradients, (5.0 / (nn.utils.get_total_norm(gradients) + 1e-6)).clamp(max=1.0))
            for optimizer in optimizers:
                optimizer.step()
        loss.item()

    return fit


def train(args: argparse.Namespace) -> dict[str, Any]:
    with open(args.corpus, encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    papers = random.Random(0).sample(papers, BATCH * args.steps)
    counts = Counter(
        w for p in papers for k in SECTIONS for s in p.get(k, []) for w in re.findall(r"\w+", s.lower())
    )
    vocab = {w: i + 2 for i, (w, _) in enumerate(counts.most_common(VOCAB - 2))}
    batches = [collate(papers[i : i + BATCH], vocab, args.device) for i in range(0, len(papers), BATCH)]
    tokens = sum(b["sentences"].tokens for b in batches)
    result: dict[str, Any] = {"tokens_per_paper": tokens // len(papers)}

    def per_second(run: Callable[[], None]) -> float:
        return round(len(papers) / median_ms(run, 3) * 1e3, 1)

    for form in ("padded", "packed"):
        model = Mhcnn().to(args.device)
        adam = torch.optim.Adam(model.parameters(), fused=True)

        def fit(model: Mhcnn = model, adam: torch.optim.Adam = adam, form: str = form) -> None:
            for batch in batches:
                adam.zero_grad()
                loss = F.cross_entropy(model(batch, form), batch["labels"])
                loss.backward()
                nn.utils.clip_grad_norm_(model.parameters(), 5.0)
                adam.step()
            loss.item()

        def infer(model: Mhcnn = model, form: str = form) -> None:
            with torch.no_grad():
                float(sum(model(batch, form).sum() for batch in batches))

        result[form] = {
            "train_papers_per_s": per_second(fit),
            "train_sparse_papers_per_s": per_second(sparse_training(batches, form, args.device)),
            "infer_papers_per_s": per_second(infer),
        }
    return result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["kernel", "train"])
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--steps", type=int, default=5)
    args = parser.parse_args()
    result = {"kernel": kernel, "train": train}[args.job](args)
    name = torch.cuda.get_device_name(args.device) if args.device.startswith("cuda") else args.device.upper()
    print(json.dumps({"torch": torch.__version__, "device": name, **result}))
