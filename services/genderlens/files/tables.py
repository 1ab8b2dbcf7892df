"""Any file that is a table, as batches of rows of strings."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from genderlens.files import delimited, records, sheets, text
from genderlens.files.archives import is_workbook, peek
from genderlens.files.header import OWN, Known, check_width, key, plain_name
from genderlens.files.records import Record

Rows = Iterator[pl.DataFrame | Record]

BATCH_BYTES = 1 << 23
_OTHER_FORMATS = (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"PK\3\4")


def table_rows(file: text.File, known: Known) -> Rows | None:
    """The rows of a decompressed file, or None if it is running text."""
    magic = peek(file.content, 8)
    if magic.startswith(b"PAR1"):
        return sheets.read_parquet(file)
    if is_workbook(file.content, file.name):
        return sheets.read_workbook(file, known)
    if magic.startswith(_OTHER_FORMATS):
        raise text.NotTextError(file.name)
    if file.suffix in (".csv", ".tsv", ".tab", ".psv"):
        return delimited.read(file, known)
    start = file.start.lstrip()
    by_line = file.suffix in (".jsonl", ".ndjson") and not re.match(r"\[|\{\s*\n", start)
    if by_line or re.match(r'\{ *".*\}\s*\n\s*\{ *"', start):
        return records.read_lines(file, known)
    if file.suffix in (".json", ".jsonl", ".ndjson") or re.match(
        r'(\[\s*)?\{\s*"[^"]*"\s*:', start
    ):
        return records.read(file, known)
    # Spreadsheets save tables as .txt, too.
    if "\t" in start or any(known(c) for c in re.split("[,;|\n]", start[:500]) if len(c) < 30):
        found = delimited.sniff(start, known)
        evident = found.header.hits or (found.delimiter == "\t" and "\n\t" not in start)
        if evident and len(found.header.names) > 1 and found.fit > 0.9:
            return delimited.read(file, known)
    return None


def batches(rows: Iterable[pl.DataFrame | Record], name: str) -> Iterator[pl.DataFrame]:
    """Tables of a useful size. A column goes by the first spelling of its name."""
    spellings: dict[str, str] = {}
    names: dict[str, str] = {}
    tables: list[pl.DataFrame] = []
    waiting: list[Record] = []
    size = 0

    def spelled(column: str) -> str:
        if column not in names:
            plain = plain_name(column) or "unnamed"
            own = column.startswith(OWN)
            names[column] = column if own else spellings.setdefault(key(plain), plain)
            check_width(len(spellings), name)
        return names[column]

    def close_records() -> None:
        if waiting:
            schema = dict.fromkeys((column for row in waiting for column in row), pl.String)
            tables.append(pl.DataFrame(waiting, schema))
            waiting.clear()

    for part in rows:
        if isinstance(part, dict):
            waiting.append({spelled(column): cell for column, cell in (part or {"": None}).items()})
            size += 100 + sum(len(cell) for cell in part.values() if cell)
        else:
            close_records()
            tables.append(part.rename(spelled))
            size += int(part.estimated_size())
        if size >= BATCH_BYTES:
            close_records()
            yield pl.concat(tables, how="diagonal")
            tables, size = [], 0
    close_records()
    if tables:
        yield pl.concat(tables, how="diagonal")
