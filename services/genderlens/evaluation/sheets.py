"""The two blind question sheets, and their key."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from genderlens.errors import InputError
from genderlens.spec.evaluation import CHOICES, INSIDE, LABEL_TYPES, OUTSIDE, Evaluation

WORD_COLUMNS = tuple(f"word_{place}" for place in range(1, CHOICES + 1))

# A label question has several rows where it serves several label types or clusters.
KEY = pl.Schema(
    {
        "item": pl.String(),
        "task": pl.String(),  # intrusion or labels
        "cluster": pl.Int64(),
        "rank": pl.Int64(),
        "word": pl.String(),  # the intruder, or the word that a label is tested against
        "in_cluster": pl.Boolean(),
        "label_type": pl.String(),
        "label": pl.String(),
        **dict.fromkeys(WORD_COLUMNS, pl.String()),
    }
)

INSTRUCTIONS = """\
Please work alone. Fill in the column "answer" of both sheets, and keep the column "item".
Leave an answer empty to skip the question. Save as CSV or xlsx, a file for each sheet.

intrusion.csv
Each row has five words. Four belong together. Type the one that does not, or its number, 1 to 5.
Example: for  apple, pear, hammer, plum, cherry  type  hammer  or  3.

labels.csv
Each row has a word and a concept. Does the word fall under the concept? Type yes or no.
Example: apple falls under fruit; hammer does not.
"""


@dataclass(frozen=True)
class Sheets:
    intrusion: pl.DataFrame
    labels: pl.DataFrame
    key: pl.DataFrame  # KEY


def draw_sheets(clusters: pl.DataFrame, vocabulary: Sequence[str], spec: Evaluation) -> Sheets:
    """Questions on `clusters` (cluster, rank, labels, centroid, words), in shuffled order."""
    draw = random.Random(spec.seed)
    lemmas = sorted(set(vocabulary))
    rows: list[dict[str, Any]] = []
    labelled = 0
    for cluster in clusters.sort("rank").iter_rows(named=True):
        inside = set(cluster["words"])
        outside = [lemma for lemma in lemmas if lemma not in inside]
        questions = list(_intrusions(cluster["words"], outside, spec.questions, draw))
        if cluster["labels"] and labelled < spec.labelled:
            labelled += 1
            questions += _label_questions(cluster, outside, draw)
        rows += [{"cluster": cluster["cluster"], "rank": cluster["rank"]} | q for q in questions]
    if not rows:
        raise InputError(
            f"The study has no cluster of {CHOICES - 1} words or more and none with a label, so "
            "there is nothing to evaluate. Clusters need a corpus with more associated words."
        )

    draw.shuffle(rows)
    # Items bear the mark of their key, so that answers are never scored against another.
    mark = hashlib.sha256(repr(rows).encode()).hexdigest()[:5]
    question = pl.struct("task", "label", "word", *WORD_COLUMNS)
    number = pl.col("row").min().over(question).rank("dense").over("task")
    key = (
        pl.DataFrame(rows, KEY)
        .with_row_index("row")
        .with_columns(item=number.cast(pl.String).str.zfill(4))
        .with_columns(item=pl.format("{}-{}-{}", pl.col("task").str.head(1), pl.lit(mark), "item"))
        .sort("item", "row")
        .drop("row")
    )

    def sheet(task: str, *shown: str) -> pl.DataFrame:
        asked = key.filter(task=task).select("item", *shown, answer=pl.lit(None, pl.String))
        return asked.unique(maintain_order=True)

    labels = sheet("labels", "word", "label").rename({"label": "concept"})
    return Sheets(sheet("intrusion", *WORD_COLUMNS), labels, key)


def _intrusions(
    inside: list[str], outside: list[str], count: int, draw: random.Random
) -> Iterator[dict[str, Any]]:
    if len(inside) < CHOICES - 1 or not outside:
        return
    for _ in range(count):
        intruder = draw.choice(outside)
        words = [*draw.sample(inside, CHOICES - 1), intruder]
        draw.shuffle(words)
        shown = dict(zip(WORD_COLUMNS, words, strict=True))
        yield {"task": "intrusion", "word": intruder, "in_cluster": False} | shown


def _label_questions(
    cluster: dict[str, Any], outside: list[str], draw: random.Random
) -> Iterator[dict[str, Any]]:
    """Every label meets the same words. None is a label itself, which would be a free yes."""
    labels = dict(zip(LABEL_TYPES, [cluster["centroid"], *cluster["labels"]], strict=False))
    for in_cluster, pool, count in [(True, cluster["words"], INSIDE), (False, outside, OUTSIDE)]:
        words = [word for word in pool if word not in labels.values()]
        for word in draw.sample(words, min(count, len(words))):
            asked = {"task": "labels", "word": word, "in_cluster": in_cluster}
            yield from (asked | {"label_type": t, "label": label} for t, label in labels.items())
