"""Accuracy of English annotation on UD English EWT, as written and as people type reviews.

python -m benchmarks.tagging DATA [--part dev]
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from genderlens.ingestion.annotation import annotate_texts
from scripts import treebank
from scripts.treebank import Word

STYLES = {
    "as written": lambda sentences: sentences,
    "lower case": treebank.lowered,
    "shouted": treebank.shouted,
    "unpunctuated": treebank.unpunctuated,
    "lower case, unpunctuated": lambda s: treebank.lowered(treebank.unpunctuated(s)),
}


def accuracy(sentences: list[list[Word]]) -> tuple[float, float]:
    """The share of right tags, and of right lemmas among nouns, verbs and adjectives."""
    lines = [" ".join(word.form for word in words) for words in sentences]
    tokens = annotate_texts(lines, pretokenized=True)
    ours = tokens.types[tokens.ids]
    gold = pl.DataFrame([word for words in sentences for word in words])
    lemmas = ours["lemma"] == gold["lemma"].str.to_lowercase()
    terms = gold["pos"].is_in(["NOUN", "VERB", "ADJ"])
    return (ours["pos"] == gold["pos"]).mean(), lemmas.filter(terms).mean()


def token_f1(sentences: list[list[Word]]) -> float:
    """How well the tokens found in the running text match the treebank's."""
    tokens = annotate_texts(["".join(w.form + " " * w.spaced for w in s) for s in sentences])
    found = tokens.types["form"].gather(tokens.ids)
    spans = []
    for forms in found, [word.form for words in sentences for word in words]:
        ends = np.cumsum([len("".join(form.split())) for form in forms])
        spans.append(set(zip([0, *ends], ends, strict=False)))
    return 2 * len(spans[0] & spans[1]) / sum(map(len, spans))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    sentences = treebank.ewt(options.data, options.part)
    for name, style in STYLES.items():
        tags, lemmas = accuracy(style(sentences))
        print(f"{name:26} tags {tags:.2%}  lemmas {lemmas:.2%}")
    print(f"{'tokens':26} F1   {token_f1(sentences):.2%}")


if __name__ == "__main__":
    main()
