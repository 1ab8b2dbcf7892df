"""A finished study as a notebook shows it."""

import json
from pathlib import Path

import polars as pl

from genderlens.report.crosslingual.findings import GRAMMAR, TOPIC
from genderlens.report.rendering import render
from genderlens.tables.csv import read_published


def fragment(folder: Path) -> str:
    """HTML without scripts or global styles, for `_repr_html_`: the findings and a short table."""
    summary = json.loads((folder / "summary.json").read_bytes())
    if summary["study"] == "discover":
        table = read_published(folder, "words.csv")
        verdict = "_paper" * (summary["parameters"]["method"] == "paper")
        table = table.select(*table.columns[:6], f"p{verdict}", f"significant{verdict}")
        table = table.head(10 if summary["parameters"]["excerpts"] else 0)  # a term may be a name
    else:
        table = read_published(folder, "weat.csv")
        main = table.filter(pl.col("test").is_in([GRAMMAR, TOPIC]))
        table = main if len(main) else table
        table = table.select(*table.columns[:7], "verdict").head(16)
    return render("notebook.html", summary=summary, table=table, page=folder / "report.html")
