"""Finding stimuli among word vectors."""

import functools
import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genderlens.errors import InputError
from genderlens.spec.stimuli import SETS, fold, lower
from genderlens.spec.weat import Stimuli


class TooFewWordsError(InputError):
    """The vectors lack too many of the words that were asked for."""


@dataclass
class Lexicon:
    """Words and their vectors: a whole model, or the rows that were wanted from a file."""

    words: Sequence[str]
    matrix: NDArray[np.floating]  # (words, dimensions)
    size: int = 0  # words in the whole model, if rows are in order of frequency; otherwise 0

    def find(self, word: str) -> int | None:
        """The row of the word as typed, else in lower case, else of its commonest spelling."""
        rows = self._spellings.get(fold(word), [])
        for wanted in (word, lower(word)):
            for row in rows:
                if unicodedata.normalize("NFC", self.words[row]) == wanted:
                    return row
        return rows[0] if rows else None

    @functools.cached_property
    def _spellings(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, word in enumerate(self.words):
            rows.setdefault(fold(word), []).append(row)
        return rows


class Missing(NamedTuple):
    set: str
    word: str
    reason: Literal["absent", "collides"]


@dataclass(frozen=True)
class Located:
    """Where a test's words are in a lexicon."""

    test: Stimuli
    rows: dict[str, dict[str, int]]  # set to word to row
    missing: list[Missing]

    def of(self, *sets: str) -> list[int]:
        return [row for name in sets for row in self.rows[name].values()]

    def require(self, words: int) -> None:
        """Refuse a test of which too little is left to be that test."""
        for sets in (*SETS, SETS):
            given = sum(len(getattr(self.test, name)) for name in sets)
            found, half = len(self.of(*sets)), math.ceil(given / 2)
            needed = half if sets == SETS else max(min(half, words), min(given, 2))
            if found < needed:
                lost = list(dict.fromkeys(entry.word for entry in self.missing))
                more = f" and {len(lost) - 40} more" if len(lost) > 40 else ""
                raise TooFewWordsError(
                    f"Too few words are left for the test {self.test.name!r}: {found} of the "
                    f"{given} in {', '.join(sets).upper()} have a vector of their own, and it "
                    f"takes {needed}. Missing: {', '.join(lost[:40])}{more}. Check that the lists "
                    "are in the language of the vectors, or give lists of commoner words."
                )


def locate(lexicon: Lexicon, test: Stimuli, lemmas: Mapping[str, str] | None = None) -> Located:
    """Look up a clean test's words, or their `lemmas`.

    Words that share a vector count once within a set, and not at all across a pair.
    """
    found = {
        name: {w: lexicon.find((lemmas or {}).get(lower(w), w)) for w in getattr(test, name)}
        for name in SETS
    }
    rows: dict[str, dict[str, int]] = {name: {} for name in SETS}
    missing = []
    for name, other in zip(SETS, "yxba", strict=True):
        taken = set(found[other].values())
        for word, row in found[name].items():
            if row is None or row in taken:
                missing.append(Missing(name, word, "absent" if row is None else "collides"))
            else:
                rows[name][word] = row
                taken.add(row)
    return Located(test, rows, missing)
