"""Opens model files with Python's safetensors, and checks each against docs/files.md.

python tests/files/open_in_python.py [FILE...]    # needs safetensors and numpy
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np
from safetensors import safe_open

ROOT = Path(__file__).resolve().parents[2]


def check(path: Path) -> None:
    with safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()["paperlens"])
        tensors = {name: file.get_tensor(name) for name in file.keys()}
    _, _, rest = path.read_bytes().partition(header["checksum"].encode())
    assert hashlib.sha256(rest).hexdigest() == header["checksum"], path
    assert header["format_version"] == 1, path
    assert all(np.isfinite(tensor).all() for tensor in tensors.values()), path
    for group, field in header["fields"].items():
        if isinstance(field, dict) and {"config", "lexicon"} <= field.keys():
            words = len(field["lexicon"]["words"]), field["config"]["embedding"]
            assert tensors[f"{group}.words.weight"].shape == words, (path, group)
    values = sum(tensor.size for tensor in tensors.values())
    print(f"{path.name}: for {header['fields']['task']}; {len(tensors)} tensors, {values} values")


if __name__ == "__main__":
    patterns = ["tests/saved/*.safetensors", "tests/saved/*.checkpoint", "crates/*/models/*.safetensors"]
    ours = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    for path in [Path(name) for name in sys.argv[1:]] or ours:
        check(path)
