"""Labeling beside the same method on NLTK, with each sense's ancestors cached.

Usage: python -m benchmarks.labels DATA [WORDNET]
"""

import csv
import functools
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from genderlens import files, label
from genderlens.labeling.wordnet import open_reader, shipped


def with_nltk(reader, words: list[str]) -> list[str]:
    """Coordinate descent from one start, which is less search than ours does."""
    above = functools.cache(lambda sense: sense._shortest_hypernym_paths(False))

    @functools.cache
    def similarity(a, b) -> float:
        up, down = above(a), above(b)
        return 1 / (1 + min(up[meeting] + down[meeting] for meeting in up.keys() & down.keys()))

    options = [senses for word in words if (senses := reader.synsets(word, "n"))]
    chosen, before = [senses[0] for senses in options], None
    while chosen != before:
        before = chosen.copy()
        for i, senses in enumerate(options):
            others = chosen[:i] + chosen[i + 1 :]
            chosen[i] = max(senses, key=lambda s: sum(similarity(s, other) for other in others))
    candidates = {a for sense in chosen for a in sense.closure(lambda s: s.hypernyms())}
    ranked = sorted(candidates, key=lambda a: -sum(similarity(a, sense) for sense in chosen))
    return [sense.lemma_names()[0].replace("_", " ") for sense in ranked[:4]]


def seconds(function, *arguments, repeats: int = 1) -> float:
    started = time.process_time()
    for _ in range(repeats):
        function(*arguments)
    return (time.process_time() - started) / repeats


def main(data: str, wordnet: str = "/usr/share/wordnet") -> None:
    rows = csv.DictReader(Path(data, "expected/labels.csv").read_text().splitlines())
    published = [row["words"].split() for row in rows]
    texts = pl.read_csv(Path(data, "reviews/polyratings.csv.gz"), infer_schema=False)["review"]
    counts = Counter(" ".join(texts.drop_nulls()[:10_000]).lower().split())

    opening = seconds(shipped)
    nouns = [word for word, _ in counts.most_common() if shipped()["NOUN"].senses(word)]
    archive, started = files.pack(Path(wordnet)), time.process_time()
    with open_reader(archive, wordnet) as reader:
        print(f"opening WordNet: {opening:.3f} s; NLTK {time.process_time() - started:.1f} s")
        labelers = label, functools.partial(with_nltk, reader)
        for labeler in labelers:
            for words in published:
                labeler(words)
        ours, theirs = (np.mean([seconds(f, w, repeats=50) for w in published]) for f in labelers)
        print(f"the paper's five clusters, warm: {ours * 1e3:.1f} ms; NLTK {theirs * 1e3:.1f} ms")
        for size in (50, 1_000):
            ours, theirs = (seconds(labeler, nouns[:size]) for labeler in labelers)
            print(f"{size:,} common nouns: {ours:.2f} s; NLTK {theirs:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
