"""Times Paperlens and PyTorch in turns on this machine, and prints a table of the medians.

    python peers/compare.py [CORPUS.jsonl ...] [--msrp DIR] [--device wgpu] [--binary PATH] [--repeats N]

Run it with a Python that has PyTorch. The standard batch is always timed, MHCNN on each corpus,
and MatchPyramid with MSRP.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FORMS = ["packed", "padded"]
PAIR_FORMS = ["gathered", "looped"]
# A driver keeps compiled shaders on disk, which would flatter every first step but the very first.
NO_SHADER_CACHE = {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}

Result = dict[str, Any]


def measure(command: list[str], given: object = None) -> Result:
    environment = {**os.environ, **NO_SHADER_CACHE}
    done = subprocess.run(
        command,
        cwd=ROOT,
        env=environment,
        input=json.dumps(given),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"error: `{' '.join(command)}` failed")
    result: Result = json.loads(done.stdout.splitlines()[-1])
    return result


def kernel(ours: Result, theirs: Result) -> dict[str, list[float]]:
    """Tokens a second: ours, then each of PyTorch's forms."""
    rows = {"Standard batch, forward": "forward_ms", "Standard batch, with backward": "forward_backward_ms"}
    return {
        name: [
            1e3 * ours["tokens"] / ours[key],
            *(1e3 * theirs["tokens"] / theirs[form][key] for form in FORMS),
        ]
        for name, key in rows.items()
    }


def training(ours: Result, theirs: Result) -> dict[str, list[float]]:
    """As `kernel`. PyTorch always gets its batches ready made."""
    rows = {
        "training": ("train_tokens_per_s", "train_papers_per_s"),
        "training, sparse Adam": ("train_sparse_tokens_per_s", "train_sparse_papers_per_s"),
        "inference": ("infer_tokens_per_s", "infer_papers_per_s"),
        "inference, our tokenising included": ("infer_from_text_tokens_per_s", "infer_papers_per_s"),
    }
    return {
        name: [ours[our_key], *(theirs[form][their_key] * theirs["tokens_per_paper"] for form in FORMS)]
        for name, (our_key, their_key) in rows.items()
    }


def pairs(ours: Result, theirs: Result) -> dict[str, list[float]]:
    """Pairs a second: ours, then each of PyTorch's forms."""
    rows = {
        "training": ("train", "train"),
        "scoring": ("score", "score"),
        "scoring, our tokenising included": ("score_from_text", "score"),
    }
    return {
        f"`{preset}`, {name}": [ours[preset][our_key], *(forms[form][their_key] for form in PAIR_FORMS)]
        for preset, forms in theirs.items()
        for name, (our_key, their_key) in rows.items()
    }


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--msrp", type=Path, help="the folder that `data fetch msrp` wrote")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--device", choices=["cpu", "ndarray", "wgpu"], default="cpu", help="Paperlens's")
    parser.add_argument("--torch-device", help="PyTorch's; by default cuda beside wgpu, and else cpu")
    parser.add_argument("--binary", type=Path, help="benches/peer.rs, prebuilt; by default cargo builds it")
    args = parser.parse_args()
    for path in (*args.corpora, args.binary):
        if path and not path.is_file():
            parser.error(f"{path}: no such file")
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    return args


def commands(args: argparse.Namespace, peer: str = "mhcnn_torch.py") -> tuple[list[str], list[str]]:
    """Ours and PyTorch's, without the job."""
    features = [] if args.device == "cpu" else ["--features", args.device]
    cargo = ["cargo", "bench", "--quiet", *features, "--bench", "peer", "--"]
    torch_device = args.torch_device or ("cuda" if args.device == "wgpu" else "cpu")
    return (
        [*([str(args.binary.resolve())] if args.binary else cargo), "--device", args.device],
        [sys.executable, str(ROOT / "peers" / peer), "--device", torch_device],
    )


def print_table(runs: dict[str, list[list[float]]], unit: str, forms: list[str], decimals: int) -> None:
    heads = " | ".join(f"PyTorch, {form}" for form in forms)
    print(f"| Thousand {unit} a second | Paperlens | {heads} | Ratio (range) |")
    print("|---|--:|--:|--:|--:|")
    for name, repeats in runs.items():
        medians = " | ".join(
            f"{statistics.median(column) / 1e3:,.{decimals}f}" for column in zip(*repeats, strict=True)
        )
        ratios = [ours / max(theirs) for ours, *theirs in repeats]
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(f"| {name} | {medians} | {statistics.median(ratios):.1f} ({spread}) |")


def compare_pairs(args: argparse.Namespace) -> None:
    runs: dict[str, list[list[float]]] = defaultdict(list)
    our_command, their_command = commands(args, "matchpyramid_torch.py")
    for _ in range(args.repeats):
        ours = measure([*our_command, "pairs", str(args.msrp.resolve())])
        for name, speeds in pairs(ours, measure(their_command, ours["workload"])).items():
            runs[name].append(speeds)
    print()
    print_table(runs, "pairs", PAIR_FORMS, 1)


def print_floor(turns: list[tuple[Result, Result]]) -> None:
    """The floor is the time that our matrix products alone would take at the rate of a large one."""
    rate = max(theirs["product_flop_per_s"] for _, theirs in turns)
    floor = 1e3 * turns[0][0]["forward_backward_flop"] / rate
    times = [ours["forward_backward_ms"] for ours, _ in turns]
    median = statistics.median(times)
    print(f"\nA large product runs at {rate / 1e9:,.0f} GFLOP/s.")
    print(f"The standard batch with backward has a floor of {floor:.3g} ms, and takes us {median:.3g} ms.")
    print(
        f"That is {floor / median:.0%} of the floor ({floor / max(times):.0%} to {floor / min(times):.0%})."
    )


def main() -> None:
    args = arguments()
    runs: dict[str, list[list[float]]] = defaultdict(list)
    turns: list[tuple[Result, Result]] = []
    starts: list[tuple[float, float]] = []
    for _ in range(args.repeats):
        ours, theirs = (measure([*command, "kernel"]) for command in commands(args))
        turns.append((ours, theirs))
        for name, speeds in kernel(ours, theirs).items():
            runs[name].append(speeds)
        for corpus in args.corpora:
            ours, theirs = (measure([*command, "train", str(corpus.resolve())]) for command in commands(args))
            starts.append((ours["first_step_s"], ours["opening_s"]))
            for name, speeds in training(ours, theirs).items():
                runs[f"`{corpus.stem}`, {name}"].append(speeds)

    print(f"Paperlens on {ours['device']}; PyTorch {theirs['torch']} on {theirs['device']}.\n")
    print_table(runs, "tokens", FORMS, 0)
    print_floor(turns)
    if starts:
        step, opening = max(starts)
        print(f"\nOur slowest first step took {step:.2f} s, after {opening:.2f} s to open the device.")
    if args.msrp:
        compare_pairs(args)


if __name__ == "__main__":
    main()
