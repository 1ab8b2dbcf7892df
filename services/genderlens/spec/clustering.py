"""Parameters of clustering and of naming clusters."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from genderlens.spec.base import Methodical, Seeded, Source


@dataclass(frozen=True, kw_only=True)
class Clustering(Methodical, Seeded):
    cluster_size: Annotated[int, Interval(ge=2, le=10_000)] | None = None  # None: the method's own
    restarts: Annotated[int, Interval(ge=1, le=1_000)] = 50


@dataclass(frozen=True, kw_only=True)
class Labeling(Methodical):
    wordnet: Source | None = None  # a WordNet database folder, in place of the shipped 3.0
