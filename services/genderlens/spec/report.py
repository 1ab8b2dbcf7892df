"""Parameters of the report."""

from dataclasses import dataclass
from typing import Any

from genderlens.spec.association import Association
from genderlens.spec.base import Name, Params, Seeded


@dataclass(frozen=True, kw_only=True)
class Excerpting(Seeded):
    compare: tuple[Name, Name] = Association.compare  # the groups, named as in the subjects table


@dataclass(frozen=True, kw_only=True)
class Reporting(Params):
    excerpts: bool = True  # False: no source text and no subject's name in the page


@dataclass(frozen=True, kw_only=True)
class Report(Reporting):
    summary: dict[str, Any]  # what becomes summary.json
