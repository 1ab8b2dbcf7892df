"""Cutting texts into tokens.

Text is split at spaces, and only the distinct chunks meet a regular expression: a corpus has
some thirty times fewer of them than it has words.
"""

import functools
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genderlens.languages import facts

LINE_BREAK = "\n"
APOSTROPHE = r"(?:\\{0,7}['’‘`´ʼ])"  # database exports leave backslashes: don\'t
# Every repeat that can fail is bounded, which keeps a long run without spaces linear.
ADDRESS = (
    r"(?i:https?://|www\.)[^\s\x1c-\x1f<>\x22]*[\p{L}\p{N}/]"
    r"|[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]+)+"
    r"|(?:[A-Za-z0-9-]{1,40}\.){1,3}(?:com|org|edu|net|gov)\b"
)
_WORD = rf"[\p{{L}}\p{{N}}](?:[\p{{L}}\p{{N}}\p{{M}}\xad]|{APOSTROPHE}\p{{L}})*"
_EMOJI = r"\p{Extended_Pictographic}[\p{Emoji_Modifier}\x{fe0f}]*"


@dataclass(frozen=True)
class Stream:
    """The tokens of some texts, one after another."""

    forms: pl.Series  # distinct
    ids: NDArray[np.uint32]  # per token: its place in `forms`
    spaced: NDArray[np.bool_]  # per token: whether it follows a space or opens its text
    ends: NDArray[np.int64]  # per text: the number of tokens up to its end


def tokenize(texts: pl.Series, language: str) -> Stream:
    """Tokens hold all that is not white space, verbatim. A line break is a token too."""
    pattern, contractions = _patterns(language)
    chunks = _chunks(texts)
    pieces = _expand(chunks, chunks.forms.str.extract_all(pattern))
    if not contractions:
        return pieces
    cut = pieces.forms
    some = cut.str.contains("|".join(contractions)).arg_true()
    contracted = cut.gather(some)
    for contraction in [contractions[0], *contractions]:  # the first twice: shouldn't've
        contracted = contracted.str.replace(contraction, "$1 $2$3")
    return _expand(pieces, cut.clone().scatter(some, contracted).str.split(" "))


def as_given(texts: pl.Series) -> Stream:
    """The tokens of texts that already have spaces between them."""
    chunks = _chunks(texts)
    return _expand(chunks, chunks.forms.str.extract_all(rf"{LINE_BREAK}|[^\t\r{LINE_BREAK}]+"))


def _chunks(texts: pl.Series) -> Stream:
    """What stands between single spaces, be it nothing."""
    chunks = texts.fill_null("").str.split(" ")
    forms, ids = _encode(chunks)
    ends = np.cumsum(chunks.list.len().to_numpy(), dtype=np.int64)
    return Stream(forms, ids, np.ones(len(ids), np.bool_), ends)


def _encode(lists: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The distinct strings in `lists`, and for each string in turn its place among them."""
    strings = lists.explode(empty_as_null=False)
    forms = strings.unique(maintain_order=True)
    return forms.alias("form"), strings.cast(pl.Enum(forms)).to_physical().cast(
        pl.UInt32
    ).to_numpy()


def _expand(stream: Stream, parts: pl.Series) -> Stream:
    """Put in the place of each token the `parts` of its form."""
    forms, part_ids = _encode(parts)
    sizes = parts.list.len().to_numpy().astype(np.int32)
    counts = sizes.take(stream.ids)
    bounds = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=bounds[1:])
    first_part = np.cumsum(sizes, dtype=np.int32) - sizes
    places = np.repeat(first_part.take(stream.ids) - bounds[:-1], counts)
    places += np.arange(len(places), dtype=np.int32)
    spaced = np.zeros(len(places) + 1, np.bool_)
    spaced[bounds[:-1][stream.spaced]] = True
    return Stream(forms, part_ids.take(places), spaced[:-1], bounds[stream.ends].astype(np.int64))


@functools.cache
def _patterns(language: str) -> tuple[str, list[str]]:
    """The pattern of a token, whose earlier choices win, and those of the contractions."""
    rules = facts(language, "tokens")
    abbreviations = "|".join(rules["abbreviations"].replace(".", r"\.").split())
    clitics = [rules["clitics"].replace("'", APOSTROPHE) + r"\b"] if "clitics" in rules else []
    choices = [
        ADDRESS,
        *(f"(?i:{whole})" for whole in [*rules.get("wholes", []), *clitics]),
        rf"(?i:{abbreviations})\.",
        r"(?:[A-Za-z]\.){2,}",
        r"[0-9]+(?:[.,:/][0-9]+)+",
        rf"(?:(?i:{rules['prefixes']})-)*{_WORD}",
        r"[:;=]-?(?:[()]+|[DPp]\b)",
        rf"{_EMOJI}(?:\x{{200d}}{_EMOJI})*|\p{{Regional_Indicator}}{{2}}",
        r"[.!?…]+|-+|\*+|_+|=+|\$+|``|''|\\+['\x22]",
        rf"{LINE_BREAK}|[^\s\x1c-\x1f]",
    ]
    contractions = [
        f"(?i)^({head})({tail})( .*)?$".replace("'", APOSTROPHE)
        for head, tail in rules.get("contractions", [])
    ]
    return "|".join(choices), contractions
