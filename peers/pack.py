"""Packs what another machine needs to time Paperlens beside PyTorch: the benchmark, the peers and some data.

    python3 peers/pack.py OUT.tar.xz [CORPUS.jsonl ...] [--features wgpu] [--papers N]

That machine needs this one's platform, a C library at least as new, and a Python with PyTorch.
"""

import argparse
import io
import json
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = "paperlens-bench"
PEERS = ["compare.py", "mhcnn_torch.py", "matchpyramid_torch.py"]
# PyTorch's side takes five batches of 32.
LEAST_PAPERS = 160


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument(
        "--features", choices=["wgpu", "vulkan", "flex"], default="wgpu", help="flex is the CPU"
    )
    parser.add_argument("--papers", type=int, default=800, help="how many to take of each corpus")
    args = parser.parse_args()
    if not args.out.name.endswith(".tar.xz") or not args.out.parent.is_dir():
        parser.error(f"{args.out}: the first argument is the archive, a .tar.xz in a folder that exists")
    for corpus in args.corpora:
        if not corpus.is_file():
            parser.error(f"{corpus}: no such file")
    if len({corpus.name for corpus in args.corpora}) < len(args.corpora):
        parser.error("two corpora have the same file name")
    if args.papers < LEAST_PAPERS:
        parser.error(f"--papers must be at least {LEAST_PAPERS}")
    return args


def sample(corpus: Path, count: int) -> bytes:
    """Papers from all through the corpus, so that every year and fold has some."""
    lines = [line for line in corpus.read_bytes().splitlines() if line.strip()]
    if len(lines) < LEAST_PAPERS:
        sys.exit(f"error: {corpus}: has {len(lines)} papers, and the benchmark needs {LEAST_PAPERS}")
    count = min(count, len(lines))
    return b"".join(lines[index * len(lines) // count] + b"\n" for index in range(count))


def build(features: str) -> bytes:
    """`cargo rustc` strips the one binary, and leaves the dependencies as other builds have them."""
    command = ["cargo", "rustc", "--locked", "--profile", "bench", "--bench", "peer"]
    command += ["--no-default-features", "--features", features]
    command += ["--message-format", "json-render-diagnostics", "--", "-C", "strip=symbols"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit("error: the benchmark did not build")
    messages = [json.loads(line) for line in done.stdout.splitlines()]
    built = next(it for it in messages if it.get("executable") and it["target"]["name"] == "peer")
    return Path(built["executable"]).read_bytes()


def add(archive: tarfile.TarFile, name: str, content: bytes, mode: int = 0o644) -> None:
    entry = tarfile.TarInfo(f"{FOLDER}/{name}")
    entry.size, entry.mode = len(content), mode
    archive.addfile(entry, io.BytesIO(content))


def main() -> None:
    args = arguments()
    samples = {f"data/{corpus.name}": sample(corpus, args.papers) for corpus in args.corpora}
    device = "cpu" if args.features == "flex" else "wgpu"
    compare = shlex.join(["peers/compare.py", *samples, "--binary", "peer", "--device", device])
    script = f'#!/bin/sh\ncd "$(dirname "$0")" && exec "${{PYTHON:-python3}}" {compare} "$@"\n'
    binary = build(args.features)
    with tempfile.TemporaryDirectory(dir=args.out.parent) as scratch:
        draft = Path(scratch, "draft")
        with tarfile.open(draft, "w:xz") as archive:
            add(archive, "peer", binary, 0o755)
            add(archive, "run", script.encode(), 0o755)
            for name in PEERS:
                add(archive, f"peers/{name}", (ROOT / "peers" / name).read_bytes())
            for name, content in samples.items():
                add(archive, name, content)
        os.replace(draft, args.out)
    print(f"Wrote {args.out} ({args.out.stat().st_size / 1e6:.1f} MB). On the other machine:")
    print(f"    tar -xf {shlex.quote(args.out.name)} && {FOLDER}/run")


if __name__ == "__main__":
    main()
