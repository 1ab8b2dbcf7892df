"""Our CBOW kernel beside gensim's, on one core: speed and quality on the reviews' lemmas.

Usage: python -m benchmarks.training DATA [SEEDS]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from threadpoolctl import threadpool_limits

from genderlens.embedding.sentences import Sentences, from_shards
from genderlens.embedding.training import train
from genderlens.ingestion.annotation.pipeline import annotate_texts
from genderlens.spec.embedding import Embedding, Training


def ours(sentences: Sentences, seed: int) -> tuple[float, np.ndarray]:
    started = time.process_time()
    matrix = train(sentences, Training(seed=seed)).matrix
    return time.process_time() - started, matrix


def gensims(sentences: Sentences, seed: int) -> tuple[float, np.ndarray]:
    """In gensim's quickest mode, from a file, and without the time for its vocabulary."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        path.write_text("".join(" ".join(sentence) + "\n" for sentence in sentences))
        model = Word2Vec(workers=1, seed=seed)
        model.build_vocab(corpus_file=str(path))
        started = time.process_time()
        model.train(corpus_file=str(path), total_words=len(sentences.ids), epochs=model.epochs)
        return time.process_time() - started, model.wv[sentences.words]


def scores(words: list[str], matrix: np.ndarray) -> tuple[float, float]:
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(words, matrix)
    return (
        vectors.evaluate_word_pairs(datapath("wordsim353.tsv"))[1].statistic,
        vectors.evaluate_word_analogies(datapath("questions-words.txt"))[0],
    )


def main(data: str, seeds: str = "3") -> None:
    texts = pl.read_csv(Path(data, "reviews/polyratings.csv.gz"), infer_schema=False)["review"]
    tokens = annotate_texts(texts.drop_nulls(), language="en")
    results = {ours: [], gensims: []}
    for seed in range(int(seeds)):
        sentences = from_shards(
            [tokens], version=Embedding.version, min_count=Embedding.min_count, seed=seed
        )
        if seed == 0:
            train(sentences, Training(epochs=1))  # compiles the kernel
        for trainer, rows in results.items():
            seconds, matrix = trainer(sentences, seed)
            rows.append((seconds, *scores(sentences.words, matrix)))
    print(f"{len(sentences.ids):,} words, 5 epochs; mean ± standard deviation over {seeds} seeds")
    for name, rows in zip(("genderlens", "gensim"), results.values(), strict=True):
        columns = zip(("CPU seconds", "WordSim-353", "analogies"), np.transpose(rows), strict=True)
        print(
            name, *(f"{what} {x.mean():.3f} ± {x.std(ddof=1):.3f}" for what, x in columns), sep="; "
        )
    fast, slow = (np.mean(rows, axis=0)[0] for rows in results.values())
    print(f"{slow / fast:.1f} times as fast")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
