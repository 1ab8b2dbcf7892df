"""The direction of grammatical gender, learnt from nouns whose gender means nothing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from genderlens import languages
from genderlens.spec.stimuli import fold
from genderlens.weat.lexicon import Lexicon, TooFewWordsError
from genderlens.weat.statistics import Floats, unit

GENDERS = ("masculine", "feminine")
MIN_NOUNS = 20  # of each gender


def nouns(language: str) -> list[list[str]]:
    """The language's inanimate nouns: the masculine ones, and the feminine."""
    return [languages.facts(language, "nouns")[gender].split() for gender in GENDERS]


def all_nouns(language: str) -> list[str]:
    return [noun for group in nouns(language) for noun in group]


def learn(lexicon: Lexicon, language: str, without: Iterable[str] = ()) -> Floats:
    """The unit vector from the feminine nouns' mean to the masculine nouns'.

    Once it is projected out, the two means coincide. The words to be tested are left out, or
    their test would be passed by construction.
    """
    held_out = set(map(fold, without))
    means = []
    for gender, words in zip(GENDERS, nouns(language), strict=True):
        found = (lexicon.find(word) for word in words if fold(word) not in held_out)
        rows = [row for row in found if row is not None]
        if len(rows) < MIN_NOUNS:
            raise TooFewWordsError(
                f"The vectors have {len(rows)} of our {len(words)} {gender} nouns for "
                f"{language!r}, and learning grammatical gender takes {MIN_NOUNS}. "
                "Give a whole model, and its language with --language."
            )
        means.append(unit(lexicon.matrix[rows]).mean(axis=0))
    return unit((means[0] - means[1])[None])[0]


def remove(vectors: NDArray[np.floating], direction: Floats) -> NDArray[np.floating]:
    axis = direction.astype(vectors.dtype)  # a whole model stays in single precision
    return vectors - np.outer(vectors @ axis, axis)
