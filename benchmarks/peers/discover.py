"""Chang and McKeown's pipeline on the usual libraries, tuned as a practised user would tune it.

spaCy runs without parser and NER on all cores, and workers send back strings, not Docs. gensim
reads a corpus file on all cores. Statistics are vectorised, and WordNet distances are cached.
It runs the paper's test only and writes no report. Prints each stage's seconds as JSON.

Usage: python discover.py CORPUS.csv TEXT SUBJECT OUT
"""

import json
import os
import sys
import time
from collections import Counter
from functools import cache
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd

CORES = len(os.sched_getaffinity(0))
PRONOUNS = dict.fromkeys(["she", "her", "hers", "herself"], 1)
PRONOUNS |= dict.fromkeys(["he", "him", "his", "himself"], -1)


@cache
def pipeline():
    import spacy

    return spacy.load("en_core_web_sm", exclude=["parser", "ner"])


def annotate(texts: list[str]) -> list[tuple[str, str, int]]:
    """Per text: its lemmas, its terms, and its female less its male pronouns."""
    rows = []
    for doc in pipeline().pipe(texts, batch_size=32):
        words = [(t.lemma_.lower(), t.pos_, t.lower_) for t in doc if t.is_alpha]
        terms = [f"{lemma}/{pos}" for lemma, pos, _ in words if pos in ("NOUN", "VERB", "ADJ")]
        lean = sum(PRONOUNS.get(form, 0) for *_, form in words)
        rows.append((" ".join(word[0] for word in words), " ".join(terms), lean))
    return rows


def associate(documents: pd.DataFrame) -> pd.DataFrame:
    from scipy.stats import betabinom

    lean = np.sign(documents.groupby("subject")["lean"].transform("sum"))
    each = min((lean == 1).sum(), (lean == -1).sum())
    sides = [documents[lean == side].sample(each, random_state=0) for side in (1, -1)]
    counts = pd.DataFrame([Counter(" ".join(side["terms"]).split()) for side in sides]).T.fillna(0)
    counts = counts[counts.sum(axis=1) >= 5]
    sizes = np.array([(side["lemmas"].str.count(" ") + 1).sum() for side in sides])
    k, side = counts.sum(axis=1).to_numpy(), (counts / sizes).to_numpy().argmax(axis=1)
    # betabinom.sf sums from zero in Python; the masses just above the count are all that matter.
    above = counts.to_numpy()[np.arange(len(k)), side] + np.arange(400)[:, None]
    p = betabinom.pmf(above, sizes[side], k, sizes.sum() - k).sum(axis=0)
    return pd.DataFrame({"term": counts.index, "male": side, "p": p}).sort_values("p")


def label(words: list[str]) -> list[str]:
    from nltk.corpus import wordnet

    @cache
    def ancestors(synset):
        return dict(sorted(synset.hypernym_distances(), key=lambda pair: -pair[1]))

    @cache
    def distance(a, b):
        up, other = ancestors(a), ancestors(b)
        return 1 - 1 / (1 + min(up[s] + other[s] for s in up.keys() & other.keys()))

    def cost(sense, others):
        return sum(distance(sense, other) for other in others)

    options = [senses for word in words if (senses := wordnet.synsets(word, "n"))]
    chosen = [senses[0] for senses in options]
    for _ in range(3):
        for i, senses in enumerate(options):
            chosen[i] = min(senses, key=lambda s, i=i: cost(s, chosen[:i] + chosen[i + 1 :]))
    candidates = {a for sense in chosen for a in ancestors(sense) if a != sense}
    return [s.lemma_names()[0] for s in sorted(candidates, key=lambda s: cost(s, chosen))[:3]]


def main(corpus: str, text: str, subject: str, out: str) -> None:
    seconds, clock = {}, [time.perf_counter()]

    def lap(stage: str) -> None:
        clock.append(time.perf_counter())
        seconds[stage] = round(clock[-1] - clock[-2], 2)

    folder = Path(out)
    folder.mkdir(parents=True, exist_ok=True)
    documents = pd.read_csv(corpus).rename(columns={text: "text", subject: "subject"})
    documents = documents.dropna(subset="text").drop_duplicates(["subject", "text"])
    lap("ingest")

    texts = documents["text"].tolist()
    with Pool(CORES) as pool:
        batches = pool.map(annotate, [texts[i : i + 250] for i in range(0, len(texts), 250)], 1)
    rows = [row for batch in batches for row in batch]
    documents[["lemmas", "terms", "lean"]] = pd.DataFrame(rows, index=documents.index)
    lap("annotate")

    words = associate(documents)
    words.to_csv(folder / "words.csv", index=False)
    lap("associate")

    from gensim.models import Word2Vec

    (folder / "lemmas.txt").write_text("\n".join(documents["lemmas"]))
    vectors = Word2Vec(corpus_file=str(folder / "lemmas.txt"), workers=CORES).wv
    vectors.save_word2vec_format(folder / "embeddings.bin", binary=True)
    lap("embed")

    from sklearn.cluster import KMeans

    lemmas = words[words["p"] <= 0.05]["term"].str.split("/").str[0].unique()
    lemmas = np.array([lemma for lemma in lemmas if lemma in vectors])
    means = KMeans(max(len(lemmas) // 50, 1), n_init=50, random_state=0).fit(vectors[lemmas])
    clusters = [lemmas[means.labels_ == k].tolist() for k in range(means.n_clusters)]
    lap("cluster")

    labels = pd.DataFrame({"words": clusters, "labels": map(label, clusters)})
    labels.to_csv(folder / "clusters.csv", index=False)
    lap("label")
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
