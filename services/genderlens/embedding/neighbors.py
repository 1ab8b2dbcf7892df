"""A word's nearest neighbours."""

import numpy as np

from genderlens.errors import InputError
from genderlens.tables.vectors import Vectors


def nearest(vectors: Vectors, word: str, count: int) -> list[tuple[str, float]]:
    """The `count` other words of highest cosine to `word`, with those cosines, nearest first."""
    try:
        row = vectors.words.index(word.lower())
    except ValueError:
        raise InputError(
            f"The model has no vector for {word!r:.80}: the word is absent from the corpus, or "
            "rarer than min_count. For a lemmatized model, give its dictionary form."
        ) from None
    lengths = np.linalg.norm(vectors.matrix, axis=1)
    cosines = vectors.matrix @ vectors.matrix[row] / (lengths * lengths[row])
    order = np.argsort(-cosines, kind="stable")
    return [(vectors.words[i], float(cosines[i])) for i in order[order != row][:count]]
