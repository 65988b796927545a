"""Times `transformers` on a file with one text on each line, as text-encoder's example `encode` times ours.

Run `python peers/encoder_torch.py MODEL_FOLDER TEXTS` with torch and transformers installed. The texts are
sorted by their number of tokens, which spares most of the padding, and each size of batch is reported.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("texts", type=Path)
    parser.add_argument("--batches", type=int, nargs="+", default=[8, 16, 32])
    arguments = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(arguments.folder)
    model = AutoModel.from_pretrained(arguments.folder).eval()
    texts = arguments.texts.read_text(encoding="utf-8").splitlines()
    for size in arguments.batches:
        seconds = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            encoded = tokenizer(texts, truncation=True, max_length=model.config.max_position_embeddings)
            ids = sorted(encoded["input_ids"], key=len)
            with torch.inference_mode():
                for first in range(0, len(ids), size):
                    model(**tokenizer.pad({"input_ids": ids[first : first + size]}, return_tensors="pt"))
            seconds.append(time.perf_counter() - started)
        tokens = sum(map(len, ids))
        print(f"batches of {size}: {len(texts)} texts, {tokens} tokens, {min(seconds):.2f} s at best")


if __name__ == "__main__":
    main()
