"""What must be known across all rows about a subject: its spellings, genders and texts."""

import polars as pl

from genderlens.errors import InputError
from genderlens.ingestion.cleaning import clean
from genderlens.ingestion.vocabulary import MISSING
from genderlens.languages import facts

_FEMALE, _MALE = 1, 2
_OPPOSITES = ((_FEMALE, _MALE), (_MALE, _FEMALE))


def identities(labels: pl.Series) -> pl.Series:
    """What all spellings of a subject's label share, or null where it stands for no value."""
    typed = labels.unique().drop_nulls()
    same = clean(_valued(typed)).str.to_lowercase()
    return labels.replace(typed, same.replace("", None))


def usual_spellings(labels: pl.Series, who: pl.Series) -> pl.Series:
    """Each subject under its commonest spelling, which does not depend on the order of rows."""
    label = pl.col("label")
    unshouted = label != label.str.to_uppercase()
    capitalized_name = label.str.contains(" ") & (label != label.str.to_lowercase())
    usual = (
        pl.DataFrame({"label": labels, "who": who})
        .group_by("who", "label")
        .len()
        .sort("len", unshouted, capitalized_name, label, descending=True)
        .unique("who", keep="first")
    )
    if len(rounded := usual.filter(label.str.contains(r"^\d[.,]\d{1,5}E\+\d\d$"))):
        raise InputError(
            f"A spreadsheet has rounded subject ids to the like of {rounded['label'][0]}, which "
            "merges people. Export the column as text."
        )
    return who.replace_strict(usual["who"], usual["label"])


class Subjects:
    """Takes tables of `who` (an identity, or null) and `gender`, batch by batch."""

    def __init__(self) -> None:
        self._recorded: list[pl.DataFrame] = []
        self._seen: dict[int, int] = {}  # a hash of subject and text: the genders it came with

    def record(self, rows: pl.DataFrame) -> None:
        self._recorded.append(rows.with_columns(_valued(rows["gender"])).drop_nulls().unique())

    def genders(self, genders: pl.Series, who: pl.Series) -> pl.Series:
        """A gender that was recorded only in a skipped row still belongs to the subject."""
        sole = pl.concat(self._recorded).unique().unique("who", keep="none")
        return _valued(genders).fill_null(
            who.replace_strict(sole["who"], sole["gender"], default=None, return_dtype=pl.String)
        )

    def repeats(self, rows: pl.DataFrame) -> pl.Series:
        """Which rows have a `text` that came before about the same subject.

        The first copy with the opposite gender is no repeat, so that a conflict stays visible.
        """
        spellings = facts("en", "pronouns")["recorded"]
        known = dict.fromkeys(spellings["female"], _FEMALE) | dict.fromkeys(
            spellings["male"], _MALE
        )
        codes = rows["gender"].str.to_lowercase().replace_strict(known, default=0)
        numbers, found = rows.select("who", "text").hash_rows().to_list(), []
        for number, code in zip(numbers, codes.to_list(), strict=True):
            before = self._seen.get(number)
            found.append(before is not None and (before, code) not in _OPPOSITES)
            self._seen[number] = (before or 0) | code
        return pl.Series(found, dtype=pl.Boolean)


def _valued(cells: pl.Series) -> pl.Series:
    return cells.replace(dict.fromkeys(MISSING))
