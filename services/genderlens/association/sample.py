"""The documents under comparison, and the subjects they are about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from genderlens.association.counts import Counts, Indices, Mask
from genderlens.association.design import design
from genderlens.association.subjects import SubjectTest
from genderlens.errors import InputError
from genderlens.spec.association import REST
from genderlens.tables.discovery import UNKNOWN

FEWEST_SUBJECTS = 4  # with three a side, no result can be rarer than 5% of shuffles


@dataclass(frozen=True)
class Sample:
    documents: Counts
    owners: Indices  # per document: its subject
    first: Mask  # per document: whether its subject is in the first group
    strata: Indices | None  # per document: its value of the control

    def rows(self, chosen: Mask) -> "Sample":
        strata = None if self.strata is None else self.strata[chosen]
        return Sample(self.documents.rows(chosen), self.owners[chosen], self.first[chosen], strata)

    def columns(self, chosen: Mask) -> "Sample":
        return Sample(self.documents.columns(chosen), self.owners, self.first, self.strata)

    @cached_property
    def places(self) -> Indices:
        """Per document: its subject's row in `subjects`."""
        return np.unique(self.owners, return_inverse=True)[1]

    @cached_property
    def subjects(self) -> Counts:
        return self.documents.pooled(self.places)

    @cached_property
    def first_subjects(self) -> Mask:
        return np.bincount(self.places, self.first) > 0

    @property
    def group_sizes(self) -> tuple[int, int]:
        return int(self.first_subjects.sum()), int((~self.first_subjects).sum())

    def test(self, alpha: float, *, controlled: bool = True) -> SubjectTest:
        strata = None
        if controlled and self.strata is not None:
            present = np.unique(self.strata, return_inverse=True)[1]
            strata = sparse.csr_array((self.documents.sizes, (self.places, present)))
        layout = design(self.subjects.sizes, strata)
        return SubjectTest(self.subjects, self.first_subjects, layout, alpha)


def choose_groups(
    genders: pl.Series, compare: tuple[str, str]
) -> tuple[tuple[str, str], Mask, Mask]:
    """The two groups' names as the corpus spells them, and which subjects are in each."""
    sizes = dict(genders.value_counts().sort(genders.name).rows())
    spelled = {gender.casefold(): gender for gender in sizes} | {REST: REST}
    first, second = (spelled.get(name.casefold(), name) for name in compare)
    if first in (second, REST) or UNKNOWN in (first, second):
        raise InputError(
            f"Cannot compare {first!r} with {second!r}. Name two different known genders, "
            f"or one and then {REST!r}."
        )
    others = ~genders.is_in([first, UNKNOWN]) if second == REST else genders == second
    members = (genders == first).to_numpy(), others.to_numpy()
    for name, group in zip((first, second), members, strict=True):
        if group.sum() < FEWEST_SUBJECTS:
            cause = "Too few subjects are" if group.any() else "No subject is"
            found = ", ".join(f"{n:,} {gender}" for gender, n in sizes.items())
            raise InputError(
                f"{cause} {name}: a comparison needs at least {FEWEST_SUBJECTS} of each gender, "
                f"and the corpus has {found:.300}. Add documents about more people, check "
                "--subject and --gender, cut long texts with --split paragraph, or name other "
                "groups with --compare."
            )
    return (first, second), *members
