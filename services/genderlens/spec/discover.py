"""Parameters of a whole discovery study."""

from dataclasses import dataclass

from genderlens.errors import InputError
from genderlens.spec.association import Association
from genderlens.spec.clustering import Clustering, Labeling
from genderlens.spec.embedding import Training
from genderlens.spec.gender import Gendering
from genderlens.spec.reading import Reading
from genderlens.spec.report import Reporting


@dataclass(frozen=True, kw_only=True)
class Discover(Reading, Gendering, Association, Training, Clustering, Labeling, Reporting):
    """Chang and McKeown's study of one corpus."""

    def __post_init__(self) -> None:
        if self.tag_genders and not self.tags:
            raise InputError("A table of tag genders needs --tags, the column that holds the tags.")
        if self.language != "en":
            raise InputError(
                f"Discovery needs a tagger, and has one for en only, not {self.language!r}."
            )
