"""The embedding stage: token shards in, vectors out."""

from genderlens.embedding.sentences import from_shards
from genderlens.embedding.training import train
from genderlens.runtime.job import Info, Job
from genderlens.spec.embedding import Embedding
from genderlens.tables.corpus import Tokens


def embed(job: Job) -> Info:
    params = job.params(Embedding)
    sentences = from_shards(
        map(Tokens.from_table, job.tables("tokens")),
        version=params.version,
        min_count=params.min_count,
        seed=params.seed,
    )
    job.write("vectors", train(sentences, params).to_table())
    return {"words": len(sentences.ids), "vocabulary": len(sentences.words)}
