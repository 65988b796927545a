"""Measures time and peak memory on a corpus and on ten copies of it, and the time to rate one paper.

python3 tests/scale.py target/release/paperlens data/iclr-fulltext.jsonl
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[1] / "samples/paper.tex"
JOBS = {
    "convert": "data convert CORPUS --out OUT",
    "rate": "rate CORPUS --json --device cpu",
    "mhcnn, one epoch": "train --data CORPUS --out OUT --kind mhcnn --epochs 1 --device cpu",
    "stacked, one epoch": "train --data CORPUS --out OUT --kind stacked --epochs 1 --device cpu",
}


def measure(command: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak resident megabytes (on Linux)."""
    with tempfile.TemporaryFile() as notes:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            notes.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{notes.read().decode()[-2000:]}")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def write_ten_copies(corpus: str, out: str) -> None:
    with open(out, "w", encoding="utf-8") as copies:
        for copy in range(10):
            with open(corpus, encoding="utf-8") as lines:
                for paper in map(json.loads, lines):
                    paper["id"] += f"-{copy}"
                    print(json.dumps(paper, ensure_ascii=False), file=copies)


def main(program: str, corpus: str) -> None:
    runs = [measure([program, "rate", str(SAMPLE)]) for _ in range(21)]
    clock, cpu, peak = map(statistics.median, zip(*runs, strict=True))
    print(f"One paper, median of 21: {1000 * clock:.0f} ms, {1000 * cpu:.0f} ms of CPU, {peak:.0f} MB\n")
    print("| Job | Seconds | Ten times | CPU seconds | Ten times | Peak MB | Ten times |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        write_ten_copies(corpus, f"{folder}/large.jsonl")
        for name, call in JOBS.items():
            results = []
            for data in [corpus, f"{folder}/large.jsonl"]:
                paths = {"CORPUS": data, "OUT": f"{folder}/{name}"}
                results.append(measure([program, *(paths.get(word, word) for word in call.split())]))
            cells = (f"{small:.1f} | {large:.1f}" for small, large in zip(*results, strict=True))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
