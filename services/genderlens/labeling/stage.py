"""The labeling stage: clusters in, the same with labels out."""

import polars as pl

from genderlens.labeling.labels import rank_labels
from genderlens.labeling.wordnet import shipped
from genderlens.runtime.job import Info, Job
from genderlens.tables.discovery import CLUSTERS


def label(job: Job) -> Info:
    clusters, members = job.table("clusters"), job.table("members")
    labels = [
        rank_labels(
            members.filter(cluster=cluster, pos="NOUN")["lemma"].to_list(), shipped()["NOUN"]
        )
        for cluster in clusters["cluster"]
    ]
    job.write("clusters", clusters.with_columns(labels=pl.Series(labels, dtype=CLUSTERS["labels"])))
    return {"labelled": sum(map(bool, labels)), "withheld": 0}
