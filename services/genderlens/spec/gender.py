"""Parameters of gender labeling."""

from dataclasses import dataclass

from genderlens.spec.base import Params, Source


@dataclass(frozen=True, kw_only=True)
class Gendering(Params):
    tag_genders: Source | None = None  # a table of tag and gender, which overrides Wikipedia
