"""The analysis within each value of a column, and the differences between them."""

from typing import Any

import numpy as np
import polars as pl

from genderlens.association.counts import Indices
from genderlens.association.differences import differences
from genderlens.association.levels import MISSING
from genderlens.association.sample import FEWEST_SUBJECTS, Sample
from genderlens.errors import InputError
from genderlens.spec.association import Association
from genderlens.tables.discovery import SLICES

MOST_SLICES = 60


def analyse_slices(
    sample: Sample,
    terms: pl.DataFrame,
    groups: tuple[str, str],
    names: list[str],
    codes: Indices,
    params: Association,
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """The SLICES table and its summary. `codes` gives each document's place in `names`."""
    people = pl.DataFrame({"code": codes, "first": sample.first, "owner": sample.owners}).unique()
    smaller = pl.min_horizontal(pl.col("first").sum(), (~pl.col("first")).sum())
    usable = people.group_by("code").agg(n=smaller).filter(pl.col("n") >= FEWEST_SUBJECTS)
    usable = usable.sort("n", "code", descending=[True, False])
    chosen = sorted([code for code in usable["code"] if names[code] != MISSING][:MOST_SLICES])
    if len(chosen) < 2:
        raise InputError(
            f"Cannot split by {params.by!r}: {len(chosen)} of its {len(names):,} values have "
            f"{FEWEST_SUBJECTS} subjects of each gender, and it takes two. "
            "Choose a column with fewer, larger values."
        )
    parts = [sample.rows(codes == code) for code in chosen]
    gaps = differences([(part.subjects, part.first_subjects) for part in parts], params.alpha)

    tables, summaries = [pl.DataFrame(schema=SLICES)], []
    for k, (code, part) in enumerate(zip(chosen, parts, strict=True)):
        first, second = (part.documents.totals(rows) for rows in (part.first, ~part.first))
        kept = first + second >= params.min_count
        table = tables[0]
        if kept.any():
            rng = np.random.default_rng([params.seed, code])
            scores, _ = part.columns(kept).test(params.alpha).run(params.permutations, rng)
            table = terms.filter(kept).with_columns(
                slice=pl.lit(names[code]),
                gender=np.where(scores.effect >= 0, *groups),
                count_first=first[kept],
                count_second=second[kept],
                effect=scores.effect,
                p=scores.p,
                q=scores.q,
                significant=scores.significant,
                ratio=gaps.ratio[k, kept],
                ratio_elsewhere=gaps.ratio_elsewhere[k, kept],
                p_difference=pl.Series(gaps.p[k, kept], nan_to_null=True),
                differs=gaps.differs[k, kept],
            )
            tables.append(table.select(*SLICES).cast(SLICES).sort("p", maintain_order=True))
        summaries.append(
            {"name": names[code]}
            | dict(zip(("subjects_first", "subjects_second"), part.group_sizes, strict=True))
            | {verdict: table[verdict].sum() for verdict in ("significant", "differs")}
        )
    left_out = [names[code] for code in np.setdiff1d(codes, chosen)]
    return pl.concat(tables), {"slices": summaries, "left_out": left_out[:MOST_SLICES]}
