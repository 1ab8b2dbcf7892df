"""The account of a reading: every row is used, or skipped for one reason."""

from collections import Counter
from typing import Any

import polars as pl

from genderlens.errors import InputError

BROKEN = "broken row"
EMPTY_ROW = "empty row"
HEADER = "repeated header"
NO_TEXT = "no text"
PLACEHOLDER = "placeholder"
NO_SUBJECT = "no subject"
DUPLICATE = "duplicate"
FOREIGN = "other language"


class Tally:
    def __init__(self) -> None:
        self.read = 0
        self.skipped: Counter[str] = Counter()

    @property
    def used(self) -> int:
        return self.read - self.skipped.total()

    def skip(self, rows: pl.DataFrame, reason: str, which: pl.Expr | pl.Series) -> pl.DataFrame:
        """The other rows."""
        kept = rows.filter(~which.fill_null(False))
        self.skipped += Counter({reason: len(rows) - len(kept)})
        return kept

    def require_some(self, names: list[str]) -> None:
        if not self.used:
            reasons = ", ".join(f"{reason}: {n:,}" for reason, n in sorted(self.skipped.items()))
            cause = f"every row was skipped ({reasons})" if reasons else "it has no rows"
            raise InputError(
                f"There is no text in {', '.join(names[:5])}: {cause}. "
                "Check that these are the right files and columns."
            )

    def info(self) -> dict[str, Any]:
        return {"read": self.read, "used": self.used, "skipped": dict(sorted(self.skipped.items()))}


def fault_notes(what: str, places: list[str]) -> list[str]:
    """One note for any number of faulty rows, with the places of the first few."""
    more = f"; and {len(places) - 5:,} more" if places[5:] else ""
    return [f"{what}: {'; '.join(places[:5])}{more}."] if places else []
