"""The CSV files we publish, and how to read them back to the same values."""

import json
from collections.abc import Mapping
from pathlib import Path

import polars as pl

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first. Cells
# that already have such apostrophes get one more, so that reading can always take one off.
_FORMULA = r"('*[=+\-@\t\r])"

_TYPES: dict[str, pl.DataType] = {
    "text": pl.String(),
    "list": pl.List(pl.String),
    "boolean": pl.Boolean(),
    "integer": pl.Int64(),
    "number": pl.Float64(),
}


def to_csv(table: pl.DataFrame) -> bytes:
    """UTF-8 CSV in which text stays text. `labels` are joined by "|", other lists by a space."""
    kinds = column_types(table)
    columns = []
    for column, name in zip(table, _protect(pl.Series(table.columns)), strict=True):
        kind = kinds[column.name]
        cells = column.list.join(_separator(column.name)) if kind == "list" else column
        if kind in ("text", "list"):
            cells = _protect(cells.cast(pl.String)).replace("", None)
        columns.append(cells.alias(name))
    return pl.DataFrame(columns).write_csv().encode()


def from_csv(source: Path | bytes, types: Mapping[str, str]) -> pl.DataFrame:
    """The inverse of `to_csv`, given the table's `column_types`. Empty text is read as null."""
    content = source if isinstance(source, bytes) else source.read_bytes()
    schema = {name: _TYPES["text" if kind == "list" else kind] for name, kind in types.items()}
    columns = []
    for column in pl.read_csv(
        content, has_header=False, skip_rows=1, schema=schema, raise_if_empty=False
    ):
        cells = unprotect(column) if column.dtype == pl.String else column
        if types[column.name] == "list":
            cells = cells.str.split(_separator(column.name)).fill_null([])
        columns.append(cells)
    return pl.DataFrame(columns)


def read_published(folder: Path, name: str) -> pl.DataFrame:
    """A table of a finished study, such as "words.csv", with the types that summary.json lists."""
    summary = json.loads((folder / "summary.json").read_bytes())
    return from_csv(folder / name, summary["tables"][name])


def column_types(table: pl.DataFrame) -> dict[str, str]:
    return {name: _kind(dtype) for name, dtype in table.schema.items()}


def unprotect(cells: pl.Series) -> pl.Series:
    """Text as it was before `to_csv` guarded it against spreadsheets."""
    return cells.str.replace(f"^'{_FORMULA}", "$1")


def _protect(cells: pl.Series) -> pl.Series:
    return cells.str.replace(f"^{_FORMULA}", "'$1")


def _separator(name: str) -> str:
    return "|" if name == "labels" else " "


def _kind(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "number"
    return "list" if dtype == pl.List else "boolean" if dtype == pl.Boolean else "text"
