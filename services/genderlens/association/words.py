"""Both tests and the rates of every term, as one table."""

from typing import Any

import numpy as np
import polars as pl

from genderlens.association.paper import paper_test
from genderlens.association.rates import rates
from genderlens.association.sample import Sample
from genderlens.spec.association import Association
from genderlens.tables.discovery import WORDS


def score_terms(
    sample: Sample, terms: pl.DataFrame, groups: tuple[str, str], params: Association
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """The WORDS table, and what each test finds when genders are shuffled."""
    shuffling, balancing, placebo_rng = np.random.default_rng(params.seed).spawn(3)
    test = sample.test(params.alpha)
    ours, threshold = test.run(params.permutations, shuffling)
    paper = paper_test(sample.documents, sample.first, params.alpha, balancing)

    placebo: dict[str, Any] = {"shuffles": params.placebos, "subject": [], "paper": []}
    for first, found in test.placebos(params.placebos, threshold, placebo_rng):
        shuffled = paper_test(sample.documents, first[sample.places], params.alpha, placebo_rng)
        placebo["subject"].append(found)
        placebo["paper"].append(int(shuffled.significant.sum()))

    if params.method == "paper":
        effect, evidence = paper.effect, -paper.log_p
        associated = paper.log_p <= np.log(params.alpha)
    else:
        effect, evidence = ours.effect, ours.score
        associated = (ours.q <= params.alpha) | ours.significant
    columns: dict[str, Any] = {
        "gender": np.where(effect >= 0, *groups),
        "effect": effect,
        "p": ours.p,
        "q": ours.q,
        "significant": ours.significant,
        "p_paper": np.maximum(np.exp(paper.log_p), np.finfo(float).tiny),
        "significant_paper": paper.significant,
        "gender_paper": np.where(paper.effect >= 0, *groups),
        "associated": associated,
        "effect_uncontrolled": None,
        "significant_uncontrolled": None,
    }
    for side, rows in (("first", sample.first_subjects), ("second", ~sample.first_subjects)):
        group = sample.subjects.rows(rows)
        columns[f"count_{side}"] = group.matrix.sum(axis=0)
        columns[f"subjects_{side}"] = np.bincount(group.matrix.indices, minlength=len(terms))
        for suffix, values in zip(("", "_low", "_high"), rates(group), strict=True):
            columns[f"rate_{side}{suffix}"] = values
    if sample.strata is not None:
        # The same draws as a study without the control, so that the two agree.
        rng = np.random.default_rng(params.seed).spawn(1)[0]
        plain, _ = sample.test(params.alpha, controlled=False).run(params.permutations, rng)
        columns["effect_uncontrolled"] = plain.effect
        columns["significant_uncontrolled"] = plain.significant

    table = terms.with_columns(**columns).select(*WORDS).cast(WORDS)
    return table[np.argsort(-evidence, kind="stable")], placebo
