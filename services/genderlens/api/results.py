"""What the results of both studies share."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from genderlens.api.study import PathArg
from genderlens.tables.csv import read_published


class Results:
    """A finished study, read from its output folder."""

    def __init__(self, folder: PathArg) -> None:
        self.folder = Path(folder)
        self.summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_bytes())
        # All read now, so that a later study in the same folder cannot change them.
        self.tables: dict[str, pl.DataFrame] = {
            name.removesuffix(".csv"): read_published(self.folder, name)
            for name in self.summary["tables"]
        }

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def _repr_html_(self) -> str:
        from genderlens.report.notebook import fragment

        return fragment(self.folder)
