"""Surnames that are also words: after "Tom Wise", "Wise also spoke" is about him."""

import numpy as np
from numpy.typing import NDArray

from genderlens.ingestion.annotation.features import TAGS
from genderlens.ingestion.annotation.sentences import Sentences

_NAME = TAGS.index("PROPN")
_MISTAKEN = [TAGS.index(tag) for tag in ("ADJ", "ADV", "NOUN", "VERB")]
_AFTER_SUBJECT = [TAGS.index(tag) for tag in ("ADV", "AUX", "PART", "VERB")]


def spread(sentences: Sentences, tags: NDArray[np.uint8]) -> None:
    """Tag as a name the subject that opens a sentence, if its text has it after another name.

    There, and only there, a capital tells the tagger nothing.
    """
    ends = np.cumsum(sentences.lengths, dtype=np.int64)
    starts = ends - sentences.lengths

    def in_text(tokens: NDArray[np.int64], owners: NDArray[np.int64]) -> NDArray[np.int64]:
        return sentences.texts[owners] * len(sentences.forms) + sentences.ids[tokens]

    names = np.flatnonzero(tags == _NAME)
    capitalized = sentences.forms.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()
    names = names[(np.diff(names, prepend=-2) == 1) & capitalized[sentences.ids[names]]]
    known = in_text(names, np.searchsorted(ends, names, side="right"))

    doubtful = np.flatnonzero(np.isin(tags[starts], _MISTAKEN) & (sentences.lengths > 1))
    doubtful = doubtful[np.isin(tags[starts[doubtful] + 1], _AFTER_SUBJECT)]
    tags[starts[doubtful[np.isin(in_text(starts[doubtful], doubtful), known)]]] = _NAME
