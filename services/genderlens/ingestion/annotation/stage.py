"""The `annotate` stage: a shard of texts in, its tokens out."""

import dataclasses

import numpy as np

from genderlens.ingestion.annotation import lemmas
from genderlens.ingestion.annotation.pipeline import annotate_texts
from genderlens.runtime.job import Info, Job
from genderlens.spec.annotation import Annotation


def annotate(job: Job) -> Info:
    params, shard = job.params(Annotation), job.table("text")
    tokens = annotate_texts(
        shard["text"], language=params.language, degender=params.degender, keep=params.keep
    )
    tokens = dataclasses.replace(tokens, documents=shard["document"].to_numpy()[tokens.documents])
    job.write("tokens", tokens.to_table())
    return {
        "tokens": len(tokens.ids),
        "words": int(np.count_nonzero(tokens.types["word"].to_numpy().take(tokens.ids))),
        "sentences": len(tokens.lengths),
        "merged": lemmas.merged(params.keep, params.language) if params.degender else {},
    }
