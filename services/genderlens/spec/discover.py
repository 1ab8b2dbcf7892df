"""Parameters of a whole discovery study."""

from dataclasses import dataclass

from genderlens.spec.association import Association
from genderlens.spec.clustering import Clustering, Labeling
from genderlens.spec.embedding import Training
from genderlens.spec.gender import Gendering
from genderlens.spec.reading import Reading
from genderlens.spec.report import Reporting


@dataclass(frozen=True, kw_only=True)
class Discover(Reading, Gendering, Association, Training, Clustering, Labeling, Reporting):
    """Chang and McKeown's study of one corpus."""
