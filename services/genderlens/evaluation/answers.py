"""Filled sheets, as spreadsheets save them, turned into votes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from genderlens.errors import InputError
from genderlens.evaluation.sheets import WORD_COLUMNS
from genderlens.tables.csv import unprotect

# One row per item and annotator. A choice is a word's place from 0, or 0 for no and 1 for yes.
VOTES = pl.Schema({"item": pl.String(), "annotator": pl.String(), "choice": pl.Int64()})

_SKIPPED = {"?", "-", "n/a", "na", "skip"}
_NO_YES = dict.fromkeys(["n", "no", "0", "f", "false"], 0) | dict.fromkeys(
    ["y", "yes", "1", "t", "true"], 1
)


def read_votes(key: pl.DataFrame, sheets: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """The VOTES in `sheets`, by file name. Each column named "answer…" is one annotator's."""
    options = {row["item"]: _options(row) for row in key.iter_rows(named=True)}
    votes: dict[tuple[str, str], int] = {}
    for name, sheet in sheets.items():
        for column, item, answer in _cells(name, sheet):
            if item not in options:
                raise InputError(
                    f"{name} has the item {item!r:.40}, which is not in the key. Score sheets "
                    "with the key that was made with them, and keep the column 'item' as it was."
                )
            choice = options[item].get(answer, options[item].get(re.sub(r"[.,]0*$", "", answer)))
            if choice is None and answer in _SKIPPED:
                continue
            if choice is None:
                wanted = "yes or no" if options[item] is _NO_YES else "one of its words or 1 to 5"
                raise InputError(
                    f"In {name}, the answer to {item} is {answer!r:.40}. "
                    f"Write {wanted}, or leave it empty."
                )
            if votes.setdefault((item, f"{name}: {column}"), choice) != choice:
                raise InputError(
                    f"{name} answers {item} in two ways. Give each person a file, or a column "
                    "whose name starts with 'answer'."
                )
    if not votes:
        raise InputError("The sheets have no answers. Fill in their column 'answer'.")
    return pl.DataFrame([(*who, choice) for who, choice in votes.items()], VOTES, orient="row")


def _options(question: dict[str, Any]) -> dict[str, int]:
    """What may be typed in answer to a question, and the choice that it stands for."""
    if question["task"] == "labels":
        return _NO_YES
    options: dict[str, int] = {}
    for place, column in enumerate(WORD_COLUMNS):
        options |= dict.fromkeys([str(place + 1), column, column.replace("_", " ")], place)
    return options | {question[column].lower(): i for i, column in enumerate(WORD_COLUMNS)}


def _cells(name: str, sheet: pl.DataFrame) -> Iterator[tuple[str, str, str]]:
    """Column, item and answer, in lower case, for the rows that have an answer."""
    columns = {
        column.name.strip().lower(): unprotect(column.cast(pl.String).fill_null(""))
        .str.strip_chars()
        .str.to_lowercase()
        for column in sheet
    }
    answers = [column for column in columns if column.startswith("answer")]
    if "item" not in columns or not answers:
        raise InputError(
            f"{name} needs the columns 'item' and 'answer', but has {sheet.columns!r:.200}. "
            "Give the filled copies of intrusion.csv and labels.csv."
        )
    for column in answers:
        for item, answer in zip(columns["item"], columns[column], strict=True):
            if answer:
                yield column, item, answer
