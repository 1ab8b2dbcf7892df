"""Parameters of the human evaluation. The sizes are the paper's."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from genderlens.spec.base import Seeded

CHOICES = 5  # words in an intrusion question, the intruder among them
TOP = 8  # the best clusters, whose precision is also given apart
LABEL_TYPES = ("centroid", "label 1", "label 2", "label 3", "label 4")
INSIDE, OUTSIDE = 10, 3  # words that each label is tested against


@dataclass(frozen=True, kw_only=True)
class Evaluation(Seeded):
    questions: Annotated[int, Interval(ge=1, le=100)] = 1  # intrusion questions per cluster
    labelled: Annotated[int, Interval(ge=0, le=1_000)] = 10  # best clusters whose labels are tested
