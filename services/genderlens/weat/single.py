"""One test on finished vectors, in memory or in a file."""

from dataclasses import replace
from typing import BinaryIO

from genderlens.spec.stimuli import words_of
from genderlens.spec.weat import Stimuli, Testing
from genderlens.weat import direction
from genderlens.weat.analysis import WeatResult, measure
from genderlens.weat.lexicon import Lexicon
from genderlens.weat.vectors import read_vectors


def run_test(
    vectors: Lexicon | tuple[BinaryIO, str],
    stimuli: Stimuli,
    testing: Testing,
    degender: str | None,
) -> WeatResult:
    """A file comes with its name. `degender` is the language whose grammatical gender goes."""
    words = words_of([stimuli])
    nouns = direction.all_nouns(degender) if degender else []
    if not isinstance(vectors, Lexicon):
        vectors = read_vectors(*vectors, nouns, around=words)
    if degender:
        gender = direction.learn(vectors, degender, without=words)
        vectors = replace(vectors, matrix=direction.remove(vectors.matrix, gender))
    return measure(vectors, stimuli, testing)
