"""Genders as people record them in a column."""

import polars as pl

from genderlens.errors import InputError
from genderlens.languages import facts
from genderlens.tables.discovery import FEMALE, MALE


def normalize(values: pl.Series) -> pl.Series:
    """Female, male, null for a placeholder, or any other value in its commonest spelling."""
    typed = pl.col("value").str.normalize("NFKC").str.strip_chars()
    spellings = (
        values.drop_nulls()
        .alias("value")
        .value_counts()
        .sort("count", "value", descending=[True, False])
        .with_columns(key=typed.str.to_lowercase().str.replace_all(r"[\s._-]", ""))
    )
    _refuse_codes(spellings)
    words = facts("en", "pronouns")["recorded"]
    known = {word: gender for gender in (FEMALE, MALE) for word in words[gender]}
    gender = pl.when(~pl.col("key").is_in(words["missing"])).then(
        pl.col("key").replace_strict(known, default=typed.first().over("key"))
    )
    genders = spellings.select(gender).to_series()
    return values.replace_strict(spellings["value"], genders, default=None, return_dtype=pl.String)


def _refuse_codes(spellings: pl.DataFrame) -> None:
    codes = spellings.filter(pl.col("key").str.contains(r"^\d+$"))["value"]
    if len(codes):
        raise InputError(
            f"The gender column holds numbers ({', '.join(v[:20] for v in codes.sort()[:5])}), and "
            "data sets differ in which stands for female. Write female and male (or F and M) in "
            "their place, and leave unknown genders empty."
        )
    if {"h", "m"} <= set(spellings["key"]):
        raise InputError(
            "The gender column holds both H and M, so M could be mujer or male. "
            "Write female and male in their place."
        )
