"""A finished discovery study, as the report sees it."""

import re
from typing import Any

import polars as pl

from genderlens.tables.discovery import WORDS


class Study:
    def __init__(self, summary: dict[str, Any], tables: dict[str, pl.DataFrame]) -> None:
        self.summary = summary
        self.tables = tables
        self.association = summary["association"]
        self.names = [group["name"] for group in self.association["groups"]]
        self.words = tables["words"].join(
            tables["members"], on=["lemma", "pos"], how="left", maintain_order="left"
        )

    def published(self) -> dict[str, pl.DataFrame]:
        """The tables for the output folder, by file name."""
        fixed = WORDS.names()[: WORDS.names().index("significant_paper") + 1]
        tables = {
            "words.csv": self._named(
                self.words.select(*fixed, "cluster", pl.exclude(*fixed, "cluster"))
            ),
            "subjects.csv": self.tables["subjects"],
            "clusters.csv": self._named(self.tables["clusters"]),
            "weat.csv": self.tables["weat"],
        }
        if self.association["by"]:
            tables["slices.csv"] = self._named(self.tables["slices"])
        if "people" in self.tables:
            tables["tags.csv"] = self.tables["people"]
        return tables

    def _named(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table with the groups' names for `first` and `second` in its header."""
        # A group that is called, say, "rank" must not take the place of that column.
        names = [f"{name}_group" if name in table.columns else name for name in self.names]
        return table.rename(
            lambda column: re.sub("first|second", lambda m: names[m[0] == "second"], column)
        )
