"""Lemmas: by table and suffix rule where there are tags, and by simplemma elsewhere."""

from collections.abc import Sequence

import polars as pl

from genderlens.ingestion.annotation import models
from genderlens.ingestion.annotation.features import normalized
from genderlens.languages import facts


def by_suffix(language: str) -> pl.Expr:
    """The lemma that the rules give to the columns `word` and `pos`."""
    word = lemma = pl.col("word")
    for pos, rules in facts(language, "lemmas")["suffixes"].items():
        for pattern, replacement in reversed(rules):
            fits = (pl.col("pos") == pos) & word.str.contains(pattern)
            lemma = pl.when(fits).then(word.str.replace(pattern, replacement)).otherwise(lemma)
    return lemma


def lemmatize(types: pl.DataFrame, language: str) -> pl.Series:
    """The lower-case lemma of each `form` and `pos`."""
    words = types.with_columns(word=normalized(pl.col("form")))
    if models.tagger(language) is None:
        import simplemma

        lemmas = [simplemma.lemmatize(form, language) for form in types["form"]]
        return pl.Series("lemma", lemmas, pl.String).str.to_lowercase()
    table = models.lemma_table(language)
    listed = words.join(table, on=["word", "pos"], how="left", maintain_order="left")
    return listed.select(pl.col("lemma").fill_null(by_suffix(language))).to_series()


def degender(types: pl.DataFrame, language: str, keep: Sequence[str]) -> pl.Series:
    merged = {
        word: lemma
        for lemma, words in facts(language, "lemmas")["genderless"].items()
        for word in words.split()
    }
    word = pl.col("form").str.to_lowercase()
    lemma = word.replace_strict(merged, default=pl.col("lemma"), return_dtype=pl.String)
    kept = word.is_in([w.lower() for w in keep])
    return types.select(lemma=pl.when(kept).then(word).otherwise(lemma)).to_series()
