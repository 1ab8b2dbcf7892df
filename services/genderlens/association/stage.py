"""The `associate` stage."""

from genderlens.association.analysis import analyse
from genderlens.runtime.job import Info, Job
from genderlens.spec.association import Association
from genderlens.tables.corpus import Tokens


def associate(job: Job) -> Info:
    found = analyse(
        map(Tokens.from_table, job.tables("tokens")),
        job.table("documents"),
        job.table("subjects"),
        job.table("assignments"),
        job.params(Association),
    )
    job.write("words", found.words)
    job.write("slices", found.slices)
    return found.summary
