"""The stages that test a study's models."""

import polars as pl

from genderlens.runtime.job import Info, Job
from genderlens.spec.weat import Weat
from genderlens.tables.vectors import Vectors
from genderlens.weat import runs


def weat(job: Job) -> Info:
    """Every input is a model, trained on the same tokens as the others."""
    models = (Vectors.from_table(job.table(name)) for name in sorted(job.inputs))
    tables, not_run = runs.run_tests(models, job.params(Weat))
    for name, table in tables.items():
        job.write(name, table)
    return {"ran": tables["weat"]["test"].to_list(), "not_run": not_run}


def summarize(job: Job) -> Info:
    tables = {name: pl.concat(job.tables(name)) for name in runs.TABLES}
    tables["weat_differences"] = runs.differences(tables["weat"], tables["weat_runs"])
    tables["weat_shifts"] = runs.shifts(tables["weat_words"])
    for name, table in tables.items():
        job.write(name, table)
    return {}
