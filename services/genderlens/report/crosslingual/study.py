"""A finished cross-lingual study, as the report sees it."""

from typing import Any

import polars as pl

from genderlens import languages

_NAMES = {"en": "English", "de": "German", "es": "Spanish", "nl": "Dutch"}

Result = dict[str, Any]  # a row of the weat table


class Study:
    title = "Stereotype or grammar? Gender in word embeddings"

    def __init__(self, summary: dict[str, Any], tables: dict[str, pl.DataFrame]) -> None:
        self.summary, self.tables, self.parameters = summary, tables, summary["parameters"]
        self.names = {code: _NAMES.get(code, code) for code in summary["languages"]}
        # Those with masculine and feminine nouns. The others are the controls.
        self.gendered = [code for code in self.names if code in languages.codes("nouns")]
        self.results: list[Result] = tables["weat"].to_dicts()
        self.kinds = {row["test"]: row["kind"] for row in self.results}

    def result(self, test: str, version: str = "raw") -> dict[str, Result]:
        """The test's results by language."""
        rows = (row for row in self.results if (row["test"], row["version"]) == (test, version))
        return {row["language"]: row for row in rows}
