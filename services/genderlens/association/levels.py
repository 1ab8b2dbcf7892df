"""Turns a metadata column into the strata of a control, or the slices of a study."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genderlens.association.counts import Indices
from genderlens.errors import InputError
from genderlens.files.header import find_column, listed
from genderlens.tables.corpus import METADATA

MOST_WHOLE_NUMBERS = 60  # up to here they may be years or codes, so each is a level
MOST_MEASUREMENTS = 12
MISSING = "(missing)"
_DATE = (
    r"(?i)^\d{4}[-/]\d\d?\b|^\d\d?[-/.]\d\d?[-/.]\d{4}\b"
    r"|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?\w{0,2},? )?\d{4}\b"
)


@dataclass(frozen=True)
class Levels:
    column: str
    names: list[str]
    codes: Indices  # per document
    note: str | None = None


def levels(documents: pl.DataFrame, column: str, option: str, *, ranges: int) -> Levels:
    """Many dates become years, and many numbers become `ranges` ranges of about equal size."""
    known = [name.removeprefix(METADATA) for name in documents.columns if name.startswith(METADATA)]
    if not known:
        raise InputError(f"{option} needs a column, and the corpus has only text.")
    if column.strip().isdecimal() and column.strip() not in known:
        raise InputError(f"Give {option} a column's name, not its number: one of {listed(known)}.")
    column, note = find_column(known, column, option), None
    values = documents[METADATA + column].str.strip_chars().replace("", None)

    given = values.drop_nulls().unique()
    if len(given) > MOST_MEASUREMENTS and given.str.contains(_DATE).all():
        values, note = values.str.extract(r"\b(\d{4})\b"), f"Dates in {column!r} count by year."
    numbers = values.str.replace(r"^(-?\d+),(\d\d?)$", "$1.$2").cast(pl.Float64, strict=False)
    numbers = numbers.fill_nan(None)
    # A few words among many numbers, such as N/A, are gaps.
    if numbers.count() > 0.5 * values.count() and values.filter(numbers.is_null()).n_unique() <= 4:
        keys, whole = numbers, (numbers % 1 == 0).all()
        if numbers.n_unique() > (MOST_WHOLE_NUMBERS if whole else MOST_MEASUREMENTS):
            cuts = np.quantile(numbers.drop_nulls().to_numpy(), np.arange(1, ranges) / ranges)
            keys = pl.Series(np.searchsorted(cuts, numbers.to_numpy())).set(numbers.is_null(), None)
            note = f"The numbers in {column!r} were cut into ranges of about equal size."
        table = pl.DataFrame({"key": keys, "number": numbers, "text": values.str.to_lowercase()})
        table = table.with_columns(text=pl.when(pl.col("key").is_null()).then("text"))
        shown = pl.col("number").sort().gather([0, -1]).unique(maintain_order=True).cast(pl.String)
        name = pl.coalesce(pl.col("text").first(), shown.str.strip_suffix(".0").str.join(" to "))
    else:
        table = pl.DataFrame({"key": values.str.to_lowercase(), "text": values})
        table, name = table.with_columns(number=None), pl.col("text").min()
    by = ["key", "text"] if table["key"].dtype.is_numeric() else ["key"]
    groups = table.with_row_index().group_by(by).agg("index", name=name).sort(by, nulls_last=True)
    members = groups.with_row_index("code").explode("index").sort("index")
    names = [name or MISSING for name in groups["name"]]
    return Levels(column, names, members["code"].to_numpy(), note)
