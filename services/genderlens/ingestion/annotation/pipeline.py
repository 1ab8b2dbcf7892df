"""From texts to annotated tokens."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genderlens.ingestion.annotation import lemmas, models, names
from genderlens.ingestion.annotation.features import TAGS
from genderlens.ingestion.annotation.sentences import Sentences, segment
from genderlens.ingestion.annotation.tokenizer import as_given, tokenize
from genderlens.spec.annotation import Annotation
from genderlens.tables.corpus import Tokens

_POS = pl.Series("pos", [*TAGS, "X"])
_UNTAGGED = len(TAGS)


def annotate_texts(
    texts: pl.Series | Sequence[str],
    *,
    language: str = Annotation.language,
    degender: bool = Annotation.degender,
    keep: Sequence[str] = Annotation.keep,
    pretokenized: bool = False,
) -> Tokens:
    """Tokenize, tag and lemmatize `texts`, which become documents 0, 1, 2 and so on.

    A `pretokenized` text has one sentence a line, with spaces between its tokens.
    """
    texts = pl.Series(texts, dtype=pl.String)
    stream = as_given(texts) if pretokenized else tokenize(texts, language)
    sentences = segment(stream, language, by_line=pretokenized)

    pairs = sentences.ids * np.uint32(len(_POS)) + _tag(sentences, language)
    seen = np.zeros(len(sentences.forms) * len(_POS), np.bool_)
    seen[pairs] = True
    forms, tags = np.divmod(np.flatnonzero(seen), len(_POS))
    ids = (np.cumsum(seen, dtype=np.uint32) - np.uint32(1)).take(pairs)

    types = pl.DataFrame([sentences.forms.gather(forms), _POS.gather(tags)])
    types = types.with_columns(lemmas.lemmatize(types, language, degender=degender, keep=keep))
    word = pl.col("form").str.contains(r"[\p{L}\p{N}]")
    if models.tagger(language):
        word &= pl.col("pos") != "X"
    types = types.select("form", "lemma", "pos", word=word)
    return Tokens(types, ids, sentences.lengths, sentences.texts.astype(np.uint32))


def split_sentences(
    texts: pl.Series | Sequence[str], language: str = Annotation.language
) -> pl.Series:
    """The list of each text's sentences. White space inside one becomes a single space."""
    texts = pl.Series(texts, dtype=pl.String)
    found = segment(tokenize(texts, language), language)
    spellings = pl.concat([found.forms, " " + found.forms])
    tokens = spellings.gather(found.ids + found.spaced * np.uint32(len(found.forms)))
    sentences = _lists(tokens, found.lengths).list.join("").str.strip_prefix(" ")
    return _lists(sentences, np.bincount(found.texts, minlength=len(texts))).alias(texts.name)


def _lists(values: pl.Series, sizes: NDArray[np.integer]) -> pl.Series:
    """`values` cut into consecutive lists."""
    owners = pl.Series("owner", np.repeat(np.arange(len(sizes)), sizes)).set_sorted()
    lists = pl.DataFrame([owners, values.alias("value")]).group_by("owner").agg("value")
    every = pl.DataFrame({"owner": np.arange(len(sizes))})
    return every.join(lists, on="owner", how="left", maintain_order="left")["value"].fill_null([])


def _tag(sentences: Sentences, language: str) -> NDArray[np.uint8]:
    """Each token's place in `_POS`. Editors' marks are kept from the tagger's sight."""
    tags = np.full(len(sentences.ids), _UNTAGGED, np.uint8)
    if (tagger := models.tagger(language)) is None:
        return tags
    marks = np.flatnonzero(sentences.marks)
    brackets = sentences.forms.is_in(["[", "]"]).to_numpy()[sentences.ids[marks]]
    tags[marks[brackets]] = TAGS.index("PUNCT")
    owners = np.searchsorted(np.cumsum(sentences.lengths), marks, side="right")
    lengths = sentences.lengths - np.bincount(owners, minlength=len(sentences.lengths))
    text = ~sentences.marks
    tags[text] = tagger.tag(sentences.forms, sentences.ids[text], lengths.astype(np.uint32))
    names.mend(sentences, tags, language)
    return tags
