"""The data that the page's scripts read. Its size is bounded, however large the corpus."""

import json

import polars as pl
from markupsafe import Markup

from genderlens.report.discovery.study import PARTS, Study
from genderlens.report.excerpts import EXCERPTS, LEADING_TERMS

_EXCERPT_BYTES = 2_700_000
_SLICE_ROWS = 20_000


def payload(study: Study) -> Markup:
    """JSON that is safe inside a script element. Tables are stored by column."""
    groups = zip(study.labels, study.association["groups"], strict=True)
    facts = {
        "groups": [{"label": label, "subjects": group["subjects"]} for label, group in groups],
        "parts": PARTS,
        "control": bool(study.association["control"]),
        "slice_names": study.slice_names,
        "no_examples": "The page has no room for examples of this term."
        if study.excerpts
        else "This report was made without excerpts.",
    }
    unused = "gender", "gender_paper", "associated"
    terms = study.terms.drop(unused).with_columns(pl.col("lemma").str.head(60))
    tables = {"terms": terms, "slices": _slices(study), "excerpts": _excerpts(study)}
    members = {name: json.dumps(value) for name, value in facts.items()}
    members |= {name: _by_column(table) for name, table in tables.items()}
    text = "{" + ",".join(f'"{name}":{value}' for name, value in members.items()) + "}"
    return Markup(text.replace("<", r"\u003c"))


def _by_column(table: pl.DataFrame) -> str:
    short = table.with_columns(
        pl.col(pl.Float64).fill_nan(None).round_sig_figs(3), pl.col(pl.Boolean).cast(pl.Int8)
    )
    return short.select(pl.all().implode()).write_ndjson()


def _slices(study: Study) -> pl.DataFrame:
    telling = (pl.col("associated") | pl.col("significant") | pl.col("differs")).any().over("term")
    rows = study.slices.filter(telling).sort(~pl.col("differs").any().over("term"), "term", "slice")
    columns = "term", "slice", "count_first", "count_second", "ratio", "differs"
    return rows.select(columns).head(_SLICE_ROWS)


def _excerpts(study: Study) -> pl.DataFrame:
    """As many as fit: the leading terms' all, then one for every term, then the other group's."""
    excerpts = study.tables.get("excerpts", EXCERPTS.to_frame())
    excerpts = excerpts.join(study.terms.select("term", "side"), on="term", maintain_order="left")
    names = study.tables["subjects"]["subject"].gather(excerpts["subject"]).str.head(60)
    shown = pl.struct("term", "group", "subject", "parts").struct.json_encode()
    keys = len('{"term":"group":"subject":"parts":')
    size = shown.str.len_bytes() - keys + 5 * shown.str.count_matches("<", literal=True)
    spare = (pl.col("term") >= LEADING_TERMS) & (pl.col("group") != pl.col("side"))
    ordered = excerpts.with_columns(names).sort(spare, maintain_order=True)
    return ordered.filter(size.cum_sum() <= _EXCERPT_BYTES).drop("side")
