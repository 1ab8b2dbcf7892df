"""Parameters of gender labeling."""

from dataclasses import dataclass

from genderlens.spec.base import Params, Source

MAX_LOOKUPS = 50_000  # distinct tags that one study may ask Wikipedia about


@dataclass(frozen=True, kw_only=True)
class Gendering(Params):
    tag_genders: Source | None = None  # a table of tag and gender, which overrides Wikipedia
    wikipedia: bool = True  # False: never ask; a tag that the table lacks is not a person
