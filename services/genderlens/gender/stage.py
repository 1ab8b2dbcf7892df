"""The gender service's stages."""

import numpy as np

from genderlens import files
from genderlens.gender.pronouns import count_in_tokens
from genderlens.gender.subjects import label_subjects
from genderlens.runtime.job import Info, Job
from genderlens.spec.gender import Gendering
from genderlens.tables.corpus import Tokens


def look_up(job: Job) -> Info:
    # Imported here to keep the HTTP client and the wikitext parser out of studies without tags.
    from genderlens.gender.people import resolve
    from genderlens.gender.wikipedia import Wikipedia

    spec = job.params(Gendering)
    table = None
    if spec.tag_genders:
        with job.open(spec.tag_genders.digest) as file:
            table = files.read_table(file, spec.tag_genders.name, ("tag", "gender"))
    find = Wikipedia.from_environment().find if spec.wikipedia else None
    people = resolve(job.table("documents")["tags"].explode(), table, find)
    job.write("people", people)
    return {"tags": len(people), "people": people["person"].sum()}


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
