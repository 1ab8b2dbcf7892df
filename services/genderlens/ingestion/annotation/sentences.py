"""Finding where sentences end, and the editors' marks that belong to none."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genderlens.ingestion.annotation.tokenizer import LINE_BREAK, Stream
from genderlens.languages import facts

_LONGEST_MARK = 2  # tokens between the brackets


@dataclass(frozen=True)
class Sentences:
    """Tokens in sentences, none of which is empty."""

    forms: pl.Series
    ids: NDArray[np.uint32]  # per token: its place in `forms`
    spaced: NDArray[np.bool_]  # per token: whether white space precedes it
    marks: NDArray[np.bool_]  # per token: whether it is part of a mark such as "[12]"
    lengths: NDArray[np.uint32]  # per sentence: its number of tokens
    texts: NDArray[np.int64]  # per sentence: the place of its text


def segment(stream: Stream, language: str, *, by_line: bool = False) -> Sentences:
    """Cut each text into sentences, or only `by_line`, and drop the line breaks."""
    kept = (stream.forms != LINE_BREAK).to_numpy().take(stream.ids)
    gaps = np.flatnonzero(~kept)
    ids, spaced = stream.ids[kept], stream.spaced[kept]
    breaks = gaps - np.arange(len(gaps))  # the tokens that follow a line break
    breaks = breaks[breaks < len(ids)]
    spaced[breaks] = True
    ends = stream.ends - np.searchsorted(gaps, stream.ends)

    opens = np.zeros(len(ids) + 1, np.bool_)  # per token: whether it opens a sentence
    opens[0] = opens[ends] = True
    kinds = _kinds(stream.forms, language)
    if by_line:
        opens[breaks] = True
    marks = _marks(kinds, ids, opens)
    if not by_line:
        opens[_after_stops(kinds, ids, spaced, marks, opens)] = True
        # A line that goes on in lower case was only wrapped, unless a blank line precedes it.
        blank = np.diff(breaks, prepend=-1) == 0
        opens[breaks[blank | ~kinds["lower"][ids[breaks]]]] = True
    bounds = np.flatnonzero(opens)
    texts = np.searchsorted(ends, bounds[:-1], side="right")
    return Sentences(stream.forms, ids, spaced, marks, np.diff(bounds).astype(np.uint32), texts)


def _kinds(forms: pl.Series, language: str) -> dict[str, NDArray[np.bool_]]:
    """What each form means for the end of a sentence."""
    rules = facts(language, "tokens")
    form = pl.col("form")
    lower = form.str.to_lowercase()
    ordinal = "|[0-9]{1,2}" if rules.get("ordinals") else ""
    table = forms.to_frame("form").select(
        stop=form.str.contains(r"^[.!?…]+$"),
        period=form == ".",
        ellipsis=form.str.contains(r"^(?:\.\.+|…+)$"),
        abbreviation=form.str.contains(r"\p{L}\.$"),
        initial=form.str.contains(rf"^(?:\p{{Lu}}{ordinal})$")
        | lower.is_in(rules["abbreviations"].split()),
        closer=form.is_in([")", "]", "}", "”", "''"]),
        quote=form.str.contains(r"^\\*[\x22'’“«»]$"),
        comma=form.is_in([",", ";", ":"]),
        lower=form.str.contains(r"^\p{Ll}"),
        starter=form.str.contains(r"^\p{Lu}") & lower.is_in(rules["starters"].split()),
        left=form == "[",
        right=form == "]",
        mark=form.str.contains(r"^(?:[0-9]{1,3}|[a-z])$")
        | form.is_in(rules.get("marks", "").split()),
    )
    return {column.name: column.to_numpy() for column in table}


def _marks(
    kinds: dict[str, NDArray[np.bool_]], ids: NDArray[np.uint32], opens: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    marks = np.zeros(len(ids), np.bool_)
    lefts = np.flatnonzero(kinds["left"].take(ids))
    for size in range(1, _LONGEST_MARK + 1):
        spans = lefts[lefts + size + 1 < len(ids), None] + np.arange(size + 2)
        found = kinds["mark"][ids[spans[:, 1:-1]]].all(axis=1) & kinds["right"][ids[spans[:, -1]]]
        marks[spans[found & ~opens[spans[:, 1:]].any(axis=1)]] = True
    return marks


def _after_stops(
    kinds: dict[str, NDArray[np.bool_]],
    ids: NDArray[np.uint32],
    spaced: NDArray[np.bool_],
    marks: NDArray[np.bool_],
    opens: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """The tokens that open a sentence because punctuation closed the one before."""
    stops = np.flatnonzero((kinds["stop"] | kinds["abbreviation"]).take(ids))
    trails = (kinds["closer"] | kinds["stop"]).take(ids) | marks
    trails |= kinds["quote"].take(ids) & ~spaced
    trailing = np.flatnonzero(trails & ~opens[:-1])
    # Along a run of trailing tokens, a token's place less its rank among them is constant.
    runs = trailing - np.arange(len(trailing))
    rank = np.searchsorted(trailing, stops + 1)
    nexts = stops + 1 + np.searchsorted(runs, stops + 1 - rank, side="right") - rank
    inside = ~opens[nexts]
    stops, nexts = stops[inside], nexts[inside]

    stop, following = ids[stops], ids[nexts]
    after_initial = kinds["period"][stop] & kinds["initial"][ids[stops - 1]] & ~opens[stops]
    doubtful = kinds["abbreviation"][stop] | after_initial
    # '"Why?" she asked' and "well... maybe" go on, but many people never use capitals.
    weak = kinds["ellipsis"][stop] | ((nexts > stops + 1) & ~kinds["period"][stop])
    goes_on = kinds["comma"][following] | (weak & kinds["lower"][following])
    return nexts[np.where(doubtful, kinds["starter"][following], ~goes_on)]
