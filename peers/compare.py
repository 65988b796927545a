"""Times Paperlens and PyTorch in turns on this machine's CPU, and prints a table of the medians.

    python peers/compare.py [CORPUS.jsonl] [--repeats N]

Run it with a Python that has PyTorch. Without a corpus it times the standard batch alone.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OURS = ["cargo", "bench", "--quiet", "--bench", "peer", "--"]
THEIRS = [sys.executable, str(ROOT / "peers" / "mhcnn_torch.py")]
FORMS = ["packed", "padded"]


def measure(command: list[str]) -> dict[str, Any]:
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    result: dict[str, Any] = json.loads(output.splitlines()[-1])
    return result


def kernel() -> dict[str, list[float]]:
    """Tokens a second: ours, then each of PyTorch's forms."""
    ours, theirs = measure([*OURS, "kernel"]), measure([*THEIRS, "kernel"])
    rows = {"Standard batch, forward": "forward_ms", "Standard batch, with backward": "forward_backward_ms"}
    return {
        name: [
            1e3 * ours["tokens"] / ours[key],
            *(1e3 * theirs["tokens"] / theirs[form][key] for form in FORMS),
        ]
        for name, key in rows.items()
    }


def training(corpus: str) -> dict[str, list[float]]:
    """As `kernel`. PyTorch always gets its batches ready made."""
    ours, theirs = measure([*OURS, "train", corpus]), measure([*THEIRS, "train", corpus])
    rows = {
        "Training": ("train_tokens_per_s", "train_papers_per_s"),
        "Inference": ("infer_tokens_per_s", "infer_papers_per_s"),
        "Inference, our tokenising included": ("infer_from_text_tokens_per_s", "infer_papers_per_s"),
    }
    return {
        name: [ours[our_key], *(theirs[form][their_key] * theirs["tokens_per_paper"] for form in FORMS)]
        for name, (our_key, their_key) in rows.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    if args.corpus and not args.corpus.is_file():
        parser.error(f"{args.corpus}: no such file")

    runs: dict[str, list[list[float]]] = defaultdict(list)
    for _ in range(args.repeats):
        for name, speeds in (
            kernel() | (training(str(args.corpus.resolve())) if args.corpus else {})
        ).items():
            runs[name].append(speeds)

    print("| Thousand tokens a second | Paperlens | PyTorch, packed | PyTorch, padded | Ratio (range) |")
    print("|---|--:|--:|--:|--:|")
    for name, repeats in runs.items():
        medians = " | ".join(
            f"{statistics.median(column) / 1e3:,.0f}" for column in zip(*repeats, strict=True)
        )
        ratios = [ours / max(theirs) for ours, *theirs in repeats]
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"| {name} | {medians} | {statistics.median(ratios):.1f} ({spread}) |")


if __name__ == "__main__":
    main()
