"""Example sentences for terms, from different subjects of both groups.

Examples are drawn by a seeded hash of term and subject, so they are not picked for effect and do
not depend on how the corpus was sharded.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genderlens.tables.corpus import Tokens

EXCERPTS = pl.Schema(
    {
        "term": pl.Int64(),  # its number in `in_page`
        "group": pl.Int64(),  # 0 or 1
        "subject": pl.Int64(),  # its row in the subjects table
        "parts": pl.List(pl.String()),  # text and uses of the term by turns, starting with text
    }
)

MOST_TERMS = 14_000  # in the page
LEADING_TERMS = 1_000  # the strongest terms get several examples per group, the others one
SEVERAL = 3
_CANDIDATES = 20  # subjects drawn per term and group, on average: enough to be sure of SEVERAL
_REACH = 110  # characters shown on either side of the term, not counting spaces
_READABLE = (6, 28)  # sentences of this many tokens are preferred
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # none is past U+3000


def in_page(words: pl.DataFrame) -> pl.DataFrame:
    """The terms that the page holds, numbered in `term`: the strongest, then the most frequent."""
    strong = pl.int_range(pl.len()) < MOST_TERMS // 2
    uses = (
        pl.when(strong)
        .then(float("inf"))
        .otherwise(pl.sum_horizontal("count_first", "count_second"))
    )
    kept = words.filter(uses.rank("ordinal", descending=True) <= MOST_TERMS)
    return kept.with_columns(term=pl.int_range(pl.len()))


def choose(
    words: pl.DataFrame,
    shards: Iterable[Tokens],
    subjects: NDArray[np.uint32],
    groups: NDArray[np.int64],
    seed: int,
) -> pl.DataFrame:
    """Where the examples are: term, group, subject, shard and token.

    `subjects` gives each document's subject, and `groups` each subject's group: 0, 1 or -1.
    """
    users = words.select("subjects_first", "subjects_second").to_numpy()
    chance = _CANDIDATES / np.maximum(users, 1)
    best: list[pl.DataFrame] = []
    for shard, tokens in enumerate(shards):
        terms = _terms(tokens, words)
        token = np.flatnonzero(terms >= 0)
        sentence = np.repeat(np.arange(len(tokens.lengths), dtype=np.uint32), tokens.lengths)[token]
        term = terms[token].astype(np.int64)
        subject = subjects[tokens.documents[sentence]].astype(np.int64)
        draw, group = _uniform(term << 32 | subject, seed), groups[subject]
        drawn = np.flatnonzero((group >= 0) & (draw < chance[term, group]))
        columns = {"term": term, "group": group, "subject": subject, "draw": draw, "token": token}
        length = pl.Series(tokens.lengths[sentence[drawn]])
        found = pl.DataFrame({name: column[drawn] for name, column in columns.items()})
        found = found.with_columns(shard=shard, awkward=~length.is_between(*_READABLE))
        best = [_best(pl.concat([*best, found]))]
    return best[0]


def quote(
    chosen: pl.DataFrame, words: pl.DataFrame, tokens: Tokens, texts: pl.DataFrame
) -> pl.DataFrame:
    """The EXCERPTS of one shard's `chosen` tokens. Marks are the very tokens that were counted."""
    documents = tokens.token_documents()
    wanted = np.zeros(documents[-1] + 1, dtype=bool)
    wanted[documents[chosen["token"].to_numpy()]] = True
    kept, whole = np.flatnonzero(wanted[documents]), wanted[tokens.documents]
    tokens = Tokens(tokens.types, tokens.ids[kept], tokens.lengths[whole], tokens.documents[whole])
    hit = np.searchsorted(kept, chosen["token"].to_numpy())
    text = texts.filter(pl.col("document").is_in(np.flatnonzero(wanted)))["text"].str.join().item()

    # Forms, joined, are the text without white space. `ink` counts such characters before each
    # token, and `places` tells where each of them is in the text.
    ink = _offsets(tokens.types["form"].str.len_chars().to_numpy()[tokens.ids])
    characters = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
    places = np.flatnonzero(~_IS_SPACE.take(characters, mode="clip"))

    bounds = _offsets(tokens.lengths)
    sentence = np.searchsorted(bounds, hit, side="right") - 1
    first = np.maximum(bounds[sentence], np.searchsorted(ink, ink[hit] - _REACH))
    stop = np.searchsorted(ink, ink[hit + 1] + _REACH, side="right") - 1
    stop = np.minimum(bounds[sentence + 1], stop)

    # Look through every window for uses of its term, and cut the text around each.
    row = np.repeat(np.arange(len(hit)), stop - first)
    token = np.arange(len(row)) + (first - _offsets(stop - first)[:-1])[row]
    marked = _terms(tokens, words)[token] == chosen["term"].to_numpy()[row]
    row, token = row[marked], token[marked]
    windows = np.arange(len(hit))
    rows = np.concatenate([windows, row, row, windows])
    starts, ends = np.concatenate([first, token]), np.concatenate([token + 1, stop])
    cuts = np.concatenate([places[ink[starts]], places[ink[ends] - 1] + 1])
    order = np.lexsort([cuts, rows])
    rows, cuts = rows[order], cuts[order]
    inner = rows[:-1] == rows[1:]
    pieces = [text[a:b] for a, b in zip(cuts[:-1][inner], cuts[1:][inner], strict=True)]

    rows = rows[1:][inner]
    window = pl.col("window")
    before = pl.when(window.is_first_distinct() & pl.Series(first > bounds[sentence])[rows])
    after = pl.when(window.is_last_distinct() & pl.Series(stop < bounds[sentence + 1])[rows])
    piece = pl.Series(pieces).str.replace_all(r"[\s\x1c-\x1f]+", " ")
    parts = pl.concat_str(
        before.then(pl.lit("… ")), piece, after.then(pl.lit(" …")), ignore_nulls=True
    )
    quoted = pl.DataFrame({"window": rows}).with_columns(parts=parts)
    quoted = quoted.group_by(window, maintain_order=True).agg("parts")
    return chosen.with_columns(quoted["parts"]).select(EXCERPTS.names())


def _best(found: pl.DataFrame) -> pl.DataFrame:
    """Per term and group, the first few subjects by draw, each with their first good sentence."""
    allowed = pl.when(pl.col("term") < LEADING_TERMS).then(SEVERAL).otherwise(1)
    return (
        found.sort("awkward", "draw", maintain_order=True)
        .unique(["term", "subject"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("term", "group") < allowed)
    )


def _terms(tokens: Tokens, words: pl.DataFrame) -> NDArray[np.int32]:
    """Per token: the term that it counts toward, or -1."""
    terms = words.select("lemma", "pos", "term")
    joined = tokens.types.join(terms, on=["lemma", "pos"], how="left", maintain_order="left")
    counted = joined["term"].cast(pl.Int32).fill_null(-1).to_numpy()[tokens.ids]
    counted[tokens.name_parts()] = -1
    return counted


def _offsets(sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def _uniform(keys: NDArray[np.int64], seed: int) -> NDArray[np.float64]:
    """A number in [0, 1) per key, by SplitMix64's mixer: polars' hash may change by version."""
    x = keys.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    return (x >> 11) / 2**53
