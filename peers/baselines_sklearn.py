"""Compares text-baselines with scikit-learn on the same tokens, settings and rounds:

    cargo run --release --example baselines_peer -- CORPUS.jsonl | python peers/baselines_sklearn.py

It prints means over the rounds: validation AUC, and the processor time of one fit on one thread.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

CLASSIFIERS: dict[str, Callable[[dict[str, Any]], Any]] = {
    "logistic": lambda settings: LogisticRegression(C=settings["c"]),
    "svm": lambda settings: LinearSVC(C=settings["c"], random_state=0),
    "mnb": lambda settings: MultinomialNB(alpha=settings["alpha"]),
}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Repeats the work for a tenth of a second, and gives its result and the seconds that it takes once."""
    start, repeats = time.thread_time(), 0
    while True:
        result = work(*arguments)
        repeats += 1
        if (spent := time.thread_time() - start) >= 0.1:
            return result, spent / repeats


def compare(round_: dict[str, Any], case: dict[str, Any]) -> dict[str, list[float]]:
    """For each step, our seconds and scikit-learn's; for a classifier also the two AUCs."""
    vectorizer = TfidfVectorizer(
        tokenizer=str.split,
        token_pattern=None,
        lowercase=False,
        ngram_range=(1, case["settings"]["max_ngram"]),
        min_df=case["settings"]["min_df"],
        sublinear_tf=case["settings"]["sublinear"],
    )
    rows, seconds = timed(vectorizer.fit_transform, round_["train"])
    if rows.shape[1] != case["width"]:
        sys.exit(f"scikit-learn finds {rows.shape[1]} terms, and text-baselines {case['width']}")
    unseen = vectorizer.transform(round_["validation"])
    figures = {"tf-idf": [case["seconds"], seconds]}
    for ours in case["models"]:
        kind = ours["settings"]["kind"]
        model, seconds = timed(
            CLASSIFIERS[kind](ours["settings"]).fit, rows, np.array(round_["train_labels"])
        )
        theirs = model.predict_proba(unseen)[:, 1] if kind == "mnb" else model.decision_function(unseen)
        aucs = [roc_auc_score(round_["validation_labels"], scores) for scores in (ours["scores"], theirs)]
        figures[kind] = [ours["seconds"], seconds, *aucs]
    return figures


def main() -> None:
    # Reading everything first keeps the two sides from running at once.
    lines = sys.stdin.readlines()
    if not lines:
        sys.exit(__doc__)
    table = defaultdict(list)
    with threadpool_limits(1):
        for round_ in map(json.loads, lines):
            for case in round_["cases"]:
                for step, figures in compare(round_, case).items():
                    table[case["settings"]["max_ngram"], step].append(figures)
    print("| Longest term | Step | Ours, ms | scikit-learn, ms | Speed-up | Our AUC | scikit-learn's AUC |")
    print("|---" * 7 + "|")
    for (max_ngram, step), rounds in table.items():
        ours, theirs, *aucs = np.mean(rounds, axis=0)
        times = [f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{theirs / ours:.1f}"]
        cells = [str(max_ngram), step, *times, *([f"{auc:.4f}" for auc in aucs] or ["", ""])]
        print("| " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
