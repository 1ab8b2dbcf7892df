"""Parameters of word2vec. The defaults are gensim's."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval

from genderlens.spec.base import Seeded

Version = Literal["raw", "lemmatized"]


@dataclass(frozen=True, kw_only=True)
class Training(Seeded):
    trainer: Literal["fast", "gensim"] = "fast"
    skip_gram: bool = False  # trains with gensim
    hierarchical_softmax: bool = False  # trains with gensim
    dimensions: Annotated[int, Interval(ge=2, le=1_000)] = 100
    window: Annotated[int, Interval(ge=1, le=50)] = 5
    min_count: Annotated[int, Interval(ge=1, le=1_000_000)] = 5
    negatives: Annotated[int, Interval(ge=1, le=50)] = 5
    subsample: Annotated[float, Interval(ge=0, le=1)] = 1e-3
    epochs: Annotated[int, Interval(ge=1, le=100)] = 5


@dataclass(frozen=True, kw_only=True)
class Embedding(Training):
    version: Version = "lemmatized"  # raw: lower-cased forms; lemmatized: lemmas
