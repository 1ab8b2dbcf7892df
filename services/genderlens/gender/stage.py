"""The gender service's stages."""

import numpy as np

from genderlens.gender.pronouns import count_in_tokens
from genderlens.gender.subjects import label_subjects
from genderlens.runtime.job import Info, Job
from genderlens.tables.corpus import Tokens


def assign(job: Job) -> Info:
    documents = job.table("documents")
    counts = np.zeros((len(documents), 2), np.uint32)
    for shard in job.tables("tokens"):
        counts += count_in_tokens(Tokens.from_table(shard), len(documents))
    people = job.table("people") if "people" in job.inputs else None
    labelled = label_subjects(documents, counts, people)
    job.write("subjects", labelled.subjects)
    job.write("assignments", labelled.assignments)
    return labelled.summary()
