"""Counts the terms in each document."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from genderlens import languages
from genderlens.tables.corpus import Tokens
from genderlens.tables.discovery import PARTS_OF_SPEECH

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.integer]


@dataclass(frozen=True)
class Counts:
    """How often each term occurs in each row: a document, or all of a subject's documents."""

    matrix: sparse.csr_array  # (rows, terms)
    sizes: Floats  # words per row, terms or not

    def rows(self, chosen: Mask | Indices) -> "Counts":
        return Counts(self.matrix[chosen], self.sizes[chosen])

    def columns(self, chosen: Mask | Indices) -> "Counts":
        return Counts(self.matrix[:, chosen], self.sizes)

    def pooled(self, owners: Indices) -> "Counts":
        """The sums over the rows of each owner."""
        rows = np.arange(len(owners), dtype=np.int32)
        pool = sparse.csr_array((np.ones_like(rows), (owners.astype(np.int32), rows)))
        return Counts(pool @ self.matrix, pool @ self.sizes)

    def totals(self, chosen: Mask) -> Floats:
        """Each term's count in the chosen rows."""
        return (chosen.astype(self.matrix.dtype) @ self.matrix).astype(np.float64)


def count_terms(shards: Iterable[Tokens], documents: int) -> tuple[pl.DataFrame, Counts]:
    """The terms (lemma, pos, definitional) in alphabetical order, and their counts per document."""
    lists = languages.facts("en", "terms")
    is_term = (
        pl.col("pos").is_in(PARTS_OF_SPEECH)
        & pl.col("lemma").str.contains(r"\p{L}.*\p{L}")
        & ~pl.col("lemma").is_in(lists["stop"].split())
    )
    numbers: dict[tuple[str, str], int] = {}
    sizes = np.zeros(documents)
    parts = []
    for shard in shards:
        types = shard.types.with_row_index().filter(is_term)
        term = np.full(len(shard.types), -1, np.int32)
        term[types["index"].to_numpy()] = [
            numbers.setdefault(key, len(numbers)) for key in types.select("lemma", "pos").rows()
        ]
        rows, columns = shard.token_documents().astype(np.int32), term[shard.ids]
        sizes += np.bincount(rows[shard.types["word"].to_numpy()[shard.ids]], minlength=documents)
        columns[shard.name_parts()] = -1
        kept = columns >= 0
        cells = np.ones(kept.sum(), np.int32), (rows[kept], columns[kept])
        parts.append(sparse.csr_array(cells, shape=(documents, len(numbers))).tocoo())

    terms = pl.DataFrame(list(numbers), {"lemma": pl.String, "pos": pl.String}, orient="row")
    terms = terms.with_row_index().sort("lemma", "pos")
    place = np.argsort(terms["index"].to_numpy()).astype(np.int32)
    data, row, column = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("data", "row", "col")
    )
    matrix = sparse.csr_array((data, (row, place[column])), shape=(documents, len(terms)))
    flag = pl.col("lemma").is_in(lists["definitional"].split())
    return terms.select("lemma", "pos", definitional=flag), Counts(matrix, sizes)
