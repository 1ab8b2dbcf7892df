"""A finished discovery study, as the report sees it."""

import re
from typing import Any

import polars as pl
from markupsafe import Markup

from genderlens.report.discovery.anonymity import identifying
from genderlens.report.excerpts import in_page
from genderlens.report.wording import clip
from genderlens.spec.association import REST
from genderlens.tables.discovery import WORDS

PARTS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective"}
_MOST_THEMES = 200

Term = dict[str, Any]  # a row of `Study.terms`


class Study:
    def __init__(
        self, summary: dict[str, Any], tables: dict[str, pl.DataFrame], *, excerpts: bool
    ) -> None:
        self.summary, self.tables, self.excerpts = summary, tables, excerpts
        self.parameters, self.association = summary["parameters"], summary["association"]
        self.paper = self.parameters["method"] == "paper"
        self.names = [group["name"] for group in self.association["groups"]]
        self.labels = [
            clip(self.names[0]),
            "other" if self.names[1] == REST else clip(self.names[1]),
        ]
        self.title = "How this corpus talks about {} and {} subjects".format(*self.labels)
        self.words = tables["words"].join(
            tables["members"], on=["lemma", "pos"], how="left", maintain_order="left"
        )
        # The terms in the page, strongest first. `found` is the verdict of the study's method.
        self.verdict = "significant_paper" if self.paper else "significant"
        shown = self.words
        if not excerpts:
            shown = shown.filter(~identifying(shown, tables["subjects"]["subject"]))
        self.terms = in_page(shown).with_columns(
            found=self.verdict, side=(pl.col("gender") != self.names[0]).cast(pl.Int8)
        )
        self.slice_names = self._slice_names()
        # Per slice, by its number: what it found, with the columns that `word` needs.
        self.slices = (
            tables["slices"]
            .with_columns(
                pl.col("slice").replace_strict(self._slice_numbers(), return_dtype=pl.Int64)
            )
            .join(
                self.terms.select("lemma", "pos", "term", "definitional", "associated"),
                on=["lemma", "pos"],
                maintain_order="left",
            )
            .with_columns(found="significant", side=(pl.col("gender") != self.names[0]).cast(int))
        )

    def top(self, most: int, *conditions: pl.Expr | str, **equal: Any) -> list[Term]:
        """The strongest terms that meet the conditions."""
        return self.terms.filter(*conditions, **equal).head(most).to_dicts()

    def themes(self) -> list[dict[str, Any]]:
        """The clusters in the page, each with a `name` and its `terms`."""
        columns = "term", "lemma", "pos", "side", "found", "definitional"
        members = self.terms.group_by("cluster").agg(terms=pl.struct(columns))
        name = pl.coalesce(pl.col("labels").list.first(), pl.format("around “{}”", "centroid"))
        themes = self.tables["clusters"].join(members, on="cluster", maintain_order="left")
        shown = pl.element().filter(pl.element().is_in(self.terms["lemma"].implode()))
        themes = themes.head(_MOST_THEMES).with_columns(pl.col("words").list.eval(shown))
        themes = themes.with_columns(centroid=pl.col("words").list.first())
        return themes.with_columns(name=name).to_dicts()

    def control_changes(self) -> dict[str, pl.DataFrame]:
        """The terms by what holding the control fixed does to the subject-level verdict."""
        before, after = pl.col("significant_uncontrolled"), pl.col("significant")
        terms = self.terms.with_columns(found=after)
        # A term that vanishes is shown by the lean that it had.
        vanish = terms.filter(before & ~after).with_columns(
            side=(pl.col("effect_uncontrolled") < 0).cast(pl.Int8)
        )
        return {
            "vanish": vanish.sort(-pl.col("effect_uncontrolled").abs(), maintain_order=True),
            "stay": terms.filter(before & after),
            "appear": terms.filter(~before & after),
        }

    def published(self) -> dict[str, pl.DataFrame]:
        """The tables for the output folder, by file name."""
        fixed = [*WORDS.names()[: WORDS.names().index("significant_paper") + 1], "cluster"]
        tables = {
            "words.csv": self._named(self.words.select(*fixed, pl.exclude(fixed))),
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
        # A group that is called, say, "rank" must not take another column's place.
        names = [f"{name}_group" if name in table.columns else name for name in self.names]
        return table.rename(
            lambda column: re.sub("first|second", lambda m: names[m[0] == "second"], column)
        )

    def _slice_numbers(self) -> dict[str, int]:
        by = self.association["by"]
        return {part["name"]: at for at, part in enumerate(by["slices"])} if by else {}

    def _slice_names(self) -> list[str]:
        by, columns = self.association["by"], self.summary["columns"]
        private = by and not self.excerpts and by["column"] in columns.values()
        numbers = self._slice_numbers().items()
        return [f"slice {at + 1}" if private else clip(name) for name, at in numbers]


def word(term: Term, *, part: bool = False) -> Markup:
    """A button that opens the term's panel."""
    classes = f"word g{term['side']}" + " weak" * (not term["found"])
    classes += " definitional" * term["definitional"]
    suffix = Markup(" <small>{}</small>").format(PARTS[term["pos"]]) if part else ""
    button = Markup('<button class="{}" data-term="{}">{}{}</button>')
    return button.format(classes, term["term"], clip(term["lemma"]), suffix)
