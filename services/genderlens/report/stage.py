"""The report's stages: artifacts in and out."""

import json

import polars as pl

from genderlens.report import excerpts
from genderlens.report.crosslingual import page as crosslingual_page
from genderlens.report.crosslingual.study import Study as CrosslingualStudy
from genderlens.report.discovery import page as discovery_page
from genderlens.report.discovery.study import Study as DiscoveryStudy
from genderlens.report.rendering import Documents, compile_templates
from genderlens.runtime.job import Info, Job
from genderlens.spec.association import REST
from genderlens.spec.report import Excerpting, Report
from genderlens.tables.corpus import Tokens
from genderlens.tables.csv import column_types, to_csv
from genderlens.tables.discovery import UNKNOWN
from genderlens.tables.vectors import Vectors


def excerpt(job: Job) -> Info:
    params, words = job.params(Excerpting), excerpts.in_page(job.table("words"))
    first, second = params.compare
    gender = pl.col("gender")
    in_second = gender != UNKNOWN if second == REST else gender == second
    group = pl.when(gender == first).then(0).when(in_second).then(1).otherwise(-1)
    chosen = excerpts.choose(
        words,
        map(Tokens.from_table, job.tables("tokens")),
        job.table("assignments")["subject"].to_numpy(),
        job.table("subjects").select(group.cast(pl.Int64)).to_series().to_numpy(),
        params.seed,
    )
    quoted = [excerpts.EXCERPTS.to_frame()]
    shards = zip(job.tables("tokens"), job.tables("text"), strict=True)
    for shard, (tokens, texts) in enumerate(shards):
        if len(here := chosen.filter(shard=shard)):
            quoted.append(excerpts.quote(here, words, Tokens.from_table(tokens), texts))
    job.write("excerpts", pl.concat(quoted).sort("term", "group", "subject"))
    # This stage runs beside the embedding, whereas everything waits for the report.
    compile_templates("discovery")
    return {"excerpts": len(chosen)}


def report_discovery(job: Job) -> Info:
    params = job.params(Report)
    tables = {name: job.table(name) for name in job.inputs}
    study = DiscoveryStudy(params.summary, tables, excerpts=params.excerpts)
    job.write("embeddings.bin", Vectors.from_table(tables["vectors"]).to_word2vec())
    return _publish(job, params, study.published(), discovery_page.write(study))


def report_crosslingual(job: Job) -> Info:
    params = job.params(Report)
    tables = {name: job.table(name) for name in job.inputs}
    documents = crosslingual_page.write(CrosslingualStudy(params.summary, tables))
    return _publish(job, params, {f"{name}.csv": tables[name] for name in tables}, documents)


def _publish(
    job: Job, params: Report, tables: dict[str, pl.DataFrame], documents: Documents
) -> Info:
    for name, table in tables.items():
        job.write(name, to_csv(table))
    types = {name: column_types(table) for name, table in tables.items()}
    summary = params.summary | {"findings": documents.findings, "tables": types}
    text = json.dumps(summary, indent=2, ensure_ascii=False) + "\n"
    for name, content in (documents.files | {"summary.json": text}).items():
        job.write(name, content.encode())
    return {}
