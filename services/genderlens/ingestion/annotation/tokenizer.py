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
    chunks = _stream(texts.fill_null("").str.split(" "))
    pieces = _stream(chunks.forms.str.extract_all(pattern))
    cut = pieces.forms.clone()
    if contractions:
        some = cut.str.contains("|".join(contractions)).arg_true()
        contracted = cut.gather(some)
        for contraction in [contractions[0], *contractions]:  # the first twice: shouldn't've
            contracted = contracted.str.replace(contraction, "$1 $2$3")
        cut.scatter(some, contracted)
    return _expand(chunks, _expand(pieces, _sorted(_stream(cut.str.split(" ")))))


def as_given(texts: pl.Series) -> Stream:
    """The tokens of texts that already have spaces between them."""
    chunks = _stream(texts.fill_null("").str.split(" "))
    pieces = _stream(chunks.forms.str.extract_all(rf"{LINE_BREAK}|[^\t\r{LINE_BREAK}]+"))
    return _expand(chunks, _sorted(pieces))


def _stream(lists: pl.Series) -> Stream:
    """Each list as a text whose tokens are its strings."""
    strings = lists.explode(empty_as_null=False).alias("form")
    ids = strings.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    examples = np.zeros(ids.max(initial=0) + (len(ids) > 0), np.uint32)
    examples[ids] = np.arange(len(ids), dtype=np.uint32)
    ends = np.cumsum(lists.list.len().to_numpy(), dtype=np.int64)
    return Stream(strings.gather(examples), ids, np.ones(len(ids), np.bool_), ends)


def _sorted(stream: Stream) -> Stream:
    """With the forms in an order that does not depend on how polars' threads met them."""
    order = stream.forms.arg_sort().to_numpy()
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return Stream(stream.forms.gather(order), places.take(stream.ids), stream.spaced, stream.ends)


def _expand(stream: Stream, parts: Stream) -> Stream:
    """Put in the place of each token the parts of its form. `parts` has a text per form."""
    sizes = np.diff(parts.ends, prepend=0).astype(np.int32)
    counts = sizes.take(stream.ids)
    bounds = np.zeros(len(counts) + 1, np.int32)
    np.cumsum(counts, out=bounds[1:])
    first_part = parts.ends.astype(np.int32) - sizes
    places = np.repeat(first_part.take(stream.ids) - bounds[:-1], counts)
    places += np.arange(len(places), dtype=np.int32)
    spaced = np.zeros(len(places) + 1, np.bool_)
    spaced[bounds[:-1]] = True
    ends = bounds[stream.ends].astype(np.int64)
    return Stream(parts.forms, parts.ids.take(places), spaced[:-1], ends)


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
        r"[.!?…]+|-+|\*+|_+|=+|\$+|``|''|\\{1,7}['\x22]",
        rf"{LINE_BREAK}|[^\s\x1c-\x1f]",
    ]
    contractions = [
        f"(?i)^({head})({tail})( .*)?$".replace("'", APOSTROPHE)
        for head, tail in rules.get("contractions", [])
    ]
    # A Unicode word boundary would send all text beyond ASCII to the slowest regex engine.
    return "|".join(choices).replace(r"\b", r"(?-u:\b)"), contractions
