"""Tokens, lemmas and parts of speech, as the studies see them."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from genderlens.errors import InputError
from genderlens.files import members
from genderlens.files.header import find_column
from genderlens.files.text import File
from genderlens.ingestion.annotation import annotate_texts
from genderlens.spec.annotation import Annotation

if TYPE_CHECKING:
    from genderlens.api.study import DataFrame, PathArg


def annotate(
    source: PathArg | Iterable[str | None] | DataFrame,
    *,
    text: str = "text",
    language: str = Annotation.language,
    pretokenized: bool = False,
) -> pl.DataFrame:
    """A row per token: `document`, `sentence`, `form`, `lemma` and `pos`.

    `source` is the path of a text file, a list of texts, or a data frame with a `text` column.
    Documents and sentences are numbered from 0 throughout. Lemmas are in lower case, and `pos` is
    a universal tag in English and "X" elsewhere. `pretokenized` text has one sentence a line, with
    spaces between its tokens.
    """
    parts = list(annotate_parts(source, text=text, language=language, pretokenized=pretokenized))
    return pl.concat(parts)


def annotate_parts(
    source: PathArg | Iterable[str | None] | DataFrame,
    *,
    text: str = "text",
    language: str = Annotation.language,
    pretokenized: bool = False,
) -> Iterator[pl.DataFrame]:
    """The table of `annotate` in parts, so that a file need not fit in memory."""
    batches = _read(source) if isinstance(source, str | PathLike) else [(0, _texts(source, text))]
    sentences = 0
    for first, texts in batches:
        tokens = annotate_texts(texts, language=language, pretokenized=pretokenized)
        numbers = np.arange(
            sentences, sentences := sentences + len(tokens.lengths), dtype=np.uint32
        )
        places = {
            "document": tokens.token_documents() + first,
            "sentence": np.repeat(numbers, tokens.lengths),
        }
        yield pl.DataFrame(places).hstack(tokens.types.drop("word")[tokens.ids])


def _read(given: PathArg) -> Iterator[tuple[int, list[str]]]:
    """Whole lines of a file, or of each file in an archive, with the file's number."""
    path = Path(given).expanduser()
    try:
        file = path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())  # a pipe
    except OSError as error:
        raise InputError(
            f"Cannot read {str(path)!r:.200}: {error.strerror}. Give the path of a text file, "
            "or in Python a list of texts."
        ) from None
    empty = True
    with file:
        for number, (name, content) in enumerate(members(file, path.name)):
            for _, piece in File(content, name).pieces():
                empty = empty and piece.isspace()
                yield number, [piece]
    if empty:
        raise InputError(f"{path.name} has no text. Give a file with some.")


def _texts(source: Iterable[str | None] | DataFrame, column: str) -> list[str]:
    if hasattr(source, "columns"):
        columns = {str(name): name for name in source.columns}
        source = source[columns[find_column(list(columns), column, "text")]]  # type: ignore[index]
    if hasattr(source, "fillna"):  # pandas has several kinds of missing value
        source = source.fillna("")
    texts = ["" if text is None else text for text in source]
    if others := [text for text in texts if not isinstance(text, str)]:
        raise InputError(f"{others[0]!r:.80} is not a text. Give strings only.")
    return texts
