"""Taking the wanted rows from a vector file, and copying one without a direction."""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

import numpy as np

from genderlens.spec.stimuli import fold
from genderlens.weat import direction
from genderlens.weat.baseline import NEIGHBOURS
from genderlens.weat.formats import Row, VectorFile
from genderlens.weat.lexicon import Lexicon

_BATCH = 4_096


def read_vectors(
    file: BinaryIO, name: str, words: Iterable[str], around: Iterable[str] = ()
) -> Lexicon:
    """Every spelling of `words`, and the rows near those of `around`, in the file's order.

    Trainers write the commonest words first, so nearby rows have about the same frequency.
    Of a word that stands twice the first row counts, as in gensim.
    """
    source = VectorFile(file, name)
    centres = set(map(fold, around))
    wanted = set(map(fold, words)) | centres
    seen: set[str] = set()
    kept: dict[int, tuple[str, np.ndarray]] = {}
    recent: deque[Row] = deque(maxlen=NEIGHBOURS + 1)
    size = until = 0
    for size, row in enumerate(source, 1):
        recent.append(row)
        word = row[1]
        hit = fold(word) in wanted and word not in seen
        if hit or size <= until:
            seen.add(word)
            kept[row[0]] = word, source.vector(row)
        if hit and fold(word) in centres:
            until = size + NEIGHBOURS
            kept |= {r[0]: (r[1], source.vector(r)) for r in recent if r[0] not in kept}
    rows = [kept[line] for line in sorted(kept)]
    matrix = np.array([vector for _, vector in rows]).reshape(-1, source.dimensions)
    return Lexicon([word for word, _ in rows], matrix, size)


def write_degendered(
    file: BinaryIO, name: str, language: str, out: BinaryIO, *, binary: bool
) -> int:
    """Copy all vectors without their grammatical gender, in word2vec's format. Returns how many.

    That format has no room for a space in a word, so an underscore takes its place.
    """
    lexicon = read_vectors(file, name, direction.all_nouns(language))
    gender = direction.learn(lexicon, language)
    source = VectorFile(file, name)
    out.write(f"{lexicon.size} {source.dimensions}\n".encode())
    rows = iter(source)
    while batch := list(islice(rows, _BATCH)):
        matrix = direction.remove(np.array([source.vector(row) for row in batch]), gender)
        numbers = map(np.ndarray.tobytes, matrix.astype("<f4")) if binary else _as_text(matrix)
        for (_, word, _), vector in zip(batch, numbers, strict=True):
            out.write(b"%b %b\n" % (word.replace(" ", "_").encode(), vector))
    return lexicon.size


def _as_text(matrix: np.ndarray) -> list[bytes]:
    import polars as pl  # much quicker at this than NumPy

    table = pl.DataFrame(matrix.astype(np.float32), orient="row")
    return table.write_csv(separator=" ", include_header=False).encode().splitlines()
