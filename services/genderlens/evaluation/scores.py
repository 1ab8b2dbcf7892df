"""The paper's Tables 4 and 9, from votes and their key."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import stats

from genderlens.evaluation.sheets import WORD_COLUMNS
from genderlens.evaluation.statistics import exceeds_p, fleiss_kappa, intrusion_p, paired_p
from genderlens.spec.evaluation import CHOICES, LABEL_TYPES, TOP

_INTRUSION = {"level": str, "items": int, "answers": int} | dict.fromkeys(
    ["precision", "kappa", "p", "p_binomial"], float
)
_LABELS = {"label_type": str, "items": int, "answers": int} | dict.fromkeys(
    ["in_cluster", "out_of_cluster", "difference", "kappa", "p"], float
)
_COMPARISONS = {"label_type": str, "versus": str} | dict.fromkeys(
    ["in_cluster", "p_in_cluster", "out_of_cluster", "p_out_of_cluster"], float
)
_TALLIES = [f"chose_{choice}" for choice in range(CHOICES)]


@dataclass(frozen=True)
class Scores:
    intrusion: pl.DataFrame  # Table 4
    labels: pl.DataFrame  # Table 9
    comparisons: pl.DataFrame  # one label type's rates minus another's, on the words both met
    notes: list[str]

    def tables(self) -> dict[str, pl.DataFrame]:
        return {"intrusion": self.intrusion, "labels": self.labels, "comparisons": self.comparisons}


def score(key: pl.DataFrame, votes: pl.DataFrame) -> Scores:
    tallies = votes.group_by("item").agg(
        answers=pl.len().cast(pl.Int64),
        **{name: (pl.col("choice") == i).sum().cast(pl.Int64) for i, name in enumerate(_TALLIES)},
    )
    answered = key.join(tallies, on="item", maintain_order="left")

    intrusions = answered.filter(task="intrusion").unique("item", keep="first", maintain_order=True)
    levels = {f"top {TOP}": intrusions.filter(pl.col("rank") <= TOP), "overall": intrusions}
    asked = answered.filter(task="labels").with_columns(yes=pl.col(_TALLIES[1]) / pl.col("answers"))
    types = {kind: rows for kind in LABEL_TYPES if len(rows := asked.filter(label_type=kind))}
    return Scores(
        _table([(n, *_intrusion(rows)) for n, rows in levels.items() if len(rows)], _INTRUSION),
        _table([(kind, *_label(rows)) for kind, rows in types.items()], _LABELS),
        _table(
            [(b, a, *_compare(types[b], types[a])) for a, b in itertools.combinations(types, 2)],
            _COMPARISONS,
        ),
        _notes(key, votes),
    )


def _intrusion(rows: pl.DataFrame) -> tuple[Any, ...]:
    counts = _counts(rows)
    intruders = rows.select(pl.col(WORD_COLUMNS) == pl.col("word")).to_numpy()
    hits, answers = int(counts[intruders].sum()), int(counts.sum())
    return (
        len(rows),
        answers,
        hits / answers,
        fleiss_kappa(counts),
        intrusion_p(counts, hits),
        stats.binomtest(hits, answers, 1 / CHOICES, alternative="greater").pvalue,
    )


def _label(rows: pl.DataFrame) -> tuple[Any, ...]:
    sides = rows.filter(in_cluster=True), rows.filter(in_cluster=False)
    rate = pl.sum(_TALLIES[1]) / pl.sum("answers")
    inside, outside = (side.select(rate.fill_nan(None)).item() for side in sides)
    counts = _counts(rows.unique("item", maintain_order=True))
    return (
        len(counts),
        int(counts.sum()),
        inside,
        outside,
        None if inside is None or outside is None else inside - outside,
        fleiss_kappa(counts),
        exceeds_p(*(side["yes"].to_numpy() for side in sides)),
    )


def _compare(one: pl.DataFrame, other: pl.DataFrame) -> list[Any]:
    pairs = one.join(other, on=["cluster", "word"], maintain_order="left")
    figures = []
    for side in pairs.filter(in_cluster=True), pairs.filter(in_cluster=False):
        differences = side["yes"] - side["yes_right"]
        figures += [differences.mean(), paired_p(differences.to_numpy())]
    return figures


def _notes(key: pl.DataFrame, votes: pl.DataFrame) -> list[str]:
    notes = []
    for (task,), items in key.group_by("task", maintain_order=True):
        given = votes.join(items, on="item", how="semi")
        people, questions = given["annotator"].n_unique(), items["item"].n_unique()
        notes.append(
            f"{task}.csv: {len(given):,} answers to {questions:,} questions from {people} "
            f"{'person' if people == 1 else 'people'}; {people * questions - len(given):,} empty, "
            "which count neither way."
        )
        if people == 1:
            notes[-1] += " Fleiss' kappa needs two people."
    return notes


def _counts(rows: pl.DataFrame) -> NDArray[np.int64]:
    return rows.select(_TALLIES).to_numpy()


def _table(rows: list[tuple[Any, ...]], schema: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(rows, schema, orient="row")
