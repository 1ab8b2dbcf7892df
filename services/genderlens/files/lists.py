"""Small side files: word lists and tables."""

import re
import unicodedata
from typing import TYPE_CHECKING, BinaryIO

from genderlens.errors import InputError
from genderlens.files.archives import open_decompressed
from genderlens.files.text import decode
from genderlens.spec import limits

if TYPE_CHECKING:
    import polars as pl


def read_words(file: BinaryIO, name: str) -> list[str]:
    """The distinct words of a list: one a line, or between commas, semicolons or tabs."""
    data = open_decompressed(file, name).read(limits.DOCUMENT_CHARACTERS + 1)
    if len(data) > limits.DOCUMENT_CHARACTERS:
        raise InputError(f"{name} is too large for a word list. Give one word a line.")
    text = re.sub(r"(?m)^\s*#.*", "", unicodedata.normalize("NFC", decode(data, name)))
    words = (" ".join(word.split()).strip('"“” \ufeff') for word in re.split("[\n,;\t]", text))
    if found := list(dict.fromkeys(filter(None, words))):
        return found
    raise InputError(f"{name} holds no words. Give one word a line.")


def read_table(file: BinaryIO, name: str) -> "pl.DataFrame":
    import polars as pl

    return pl.read_csv(decode(open_decompressed(file, name).read()).encode(), infer_schema=False)
