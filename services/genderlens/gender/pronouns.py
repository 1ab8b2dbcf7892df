"""Counts of gendered pronouns, on surface forms, and the gender that their majority gives."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genderlens.languages import facts
from genderlens.tables.corpus import Tokens
from genderlens.tables.discovery import FEMALE, MALE

COUNTS = ("female_pronouns", "male_pronouns")


def count_in_texts(texts: pl.Series) -> NDArray[np.uint32]:
    """Per text, its female and its male pronouns: shape (texts, 2)."""
    words = facts("en", "pronouns")["pronouns"]
    plain = texts.str.to_lowercase()
    for either in words["either"]:
        start = r"\b" if either[0].isalpha() else ""  # "his/her" holds "s/he" too
        plain = plain.str.replace_all(rf"{start}{pl.escape_regex(either)}\b", " ")
    counts = [plain.str.count_matches(rf"\b({'|'.join(words[g])})\b") for g in (FEMALE, MALE)]
    return np.column_stack(counts).astype(np.uint32)


def count_in_tokens(tokens: Tokens, documents: int) -> NDArray[np.uint32]:
    """The same for an annotated shard of a corpus of `documents`: shape (documents, 2)."""
    per_type = count_in_texts(tokens.types["form"])
    hits = np.flatnonzero((per_type.sum(axis=1) > 0)[tokens.ids])
    sentences = np.searchsorted(tokens.lengths.cumsum(), hits, side="right")
    owners, weights = tokens.documents[sentences], per_type[tokens.ids[hits]]
    counts = [np.bincount(owners, column, minlength=documents) for column in weights.T]
    return np.column_stack(counts).astype(np.uint32)


def majority() -> pl.Expr:
    """The gender that the COUNTS columns give, or null for a tie."""
    female, male = map(pl.col, COUNTS)
    return pl.when(female > male).then(pl.lit(FEMALE)).when(male > female).then(pl.lit(MALE))
