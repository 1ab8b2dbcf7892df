"""Opening the data that ships for a language, once for all threads."""

import functools
import threading
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import polars as pl

from genderlens.ingestion.annotation.tagger import Tagger
from genderlens.languages import FOLDER, facts

T = TypeVar("T")

TAGGER, LEXICON, LEMMAS = "tagger.npz", "lexicon.parquet", "lemmas.parquet"


def _once(load: Callable[[str], T]) -> Callable[[str], T]:
    cached, lock = functools.cache(load), threading.Lock()

    @functools.wraps(load)
    def locked(language: str) -> T:
        with lock:
            return cached(language)

    return locked


@_once
def tagger(language: str) -> Tagger | None:
    """The language's tagger, if it has lemma rules that need tags."""
    if "suffixes" not in facts(language, "lemmas"):
        return None
    with np.load(FOLDER / language / TAGGER) as arrays:
        return Tagger(
            pl.read_parquet((FOLDER / language / LEXICON).read_bytes()),
            pl.Enum(arrays["names"].tobytes().decode().split("\n")),
            arrays["forms"],
            (arrays["first"].astype(np.int16), arrays["second"].astype(np.int16)),
        )


@_once
def lemma_table(language: str) -> pl.DataFrame:
    """Word, pos and lemma of a tagged language, wherever its suffix rules would go wrong."""
    return pl.read_parquet((FOLDER / language / LEMMAS).read_bytes())


@_once
def lemmatizer(language: str) -> Callable[[str], str]:
    """simplemma for an untagged language, with its dictionary loaded."""
    import simplemma

    lemmatize = functools.partial(simplemma.Lemmatizer().lemmatize, lang=language)
    lemmatize("a")
    return lemmatize
