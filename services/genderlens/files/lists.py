"""Small side files: word lists and tables."""

import re
import unicodedata
from collections.abc import Collection
from typing import TYPE_CHECKING, BinaryIO

from genderlens.errors import InputError
from genderlens.files.archives import members, open_decompressed
from genderlens.files.header import FAULT, key
from genderlens.files.text import File, decode
from genderlens.spec import limits

if TYPE_CHECKING:
    import polars as pl

_PADDING = " \t\n\0\xa0\ufeff\u200b"


def read_words(file: BinaryIO, name: str) -> list[str]:
    """The distinct words of a list: one a line, or between commas, semicolons or tabs."""
    data = open_decompressed(file, name).read(limits.DOCUMENT_CHARACTERS + 1)
    if len(data) > limits.DOCUMENT_CHARACTERS:
        raise InputError(f"{name} is too large for a word list. Give one word a line.")
    text = re.sub(r"(?m)^\s*#.*", "", unicodedata.normalize("NFC", decode(data, name)))
    words = (" ".join(word.split()).strip(_PADDING + '"“”') for word in re.split("[\n,;\t]", text))
    if found := list(dict.fromkeys(filter(None, words))):
        return found
    raise InputError(f"{name} holds no words. Give one word a line.")


def read_table(
    file: BinaryIO, name: str, names: Collection[str] = ("gender", "sex")
) -> "pl.DataFrame":
    """A table of strings, stripped, with null for an empty cell. `names` help find its header."""
    import polars as pl

    from genderlens.files import delimited, tables

    def known(cell: str) -> bool:
        return key(cell) in names

    parts: list[pl.DataFrame] = []
    for inner, content in members(file, name):
        found = File(content, inner)
        rows = tables.table_rows(found, known) or delimited.read(found, known)
        parts += tables.batches(rows, inner)
    if not parts:
        raise InputError(f"{name} has no rows. Give a table with a header and a row below it.")
    table = pl.concat(parts, how="diagonal")
    if FAULT in table.columns:
        faults = table.filter(pl.all_horizontal(pl.exclude(FAULT).is_null()))[FAULT].drop_nulls()
        if len(faults):
            raise InputError(f"{faults[0]}. Mend that row.")
    table = table.select(pl.exclude(FAULT).str.normalize("NFC"))
    table = table.select(pl.all().str.strip_chars(_PADDING).replace("", None))
    return table.filter(pl.any_horizontal(pl.all().is_not_null()))
