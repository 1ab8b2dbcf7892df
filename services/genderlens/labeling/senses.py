"""Chooses one sense for each word, so that the senses lie closest together."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Path similarity by number of edges, in whole units so that equal sums tie exactly.
SIMILARITY = math.lcm(*range(1, 23)) // np.arange(1, 257)
_EXHAUSTIVE = 1 << 20  # combinations that take a few milliseconds to try
_FEWEST_STARTS, _MOST_STARTS = 8, 128
_EFFORT = 1 << 24  # each start costs words times senses


def choose_senses(edges: NDArray[np.uint8], sizes: Sequence[int]) -> NDArray[np.intp]:
    """The rows of `edges`, one per word, of least summed distance (1 - path similarity).

    `edges` is (senses, senses): `sizes[0]` rows for the first word, and so on. The choice is exact
    for a small cluster, where ties go to commoner senses, and a local optimum for a large one.
    """
    bounds = np.cumsum([0, *sizes])
    words = list(map(slice, bounds[:-1], bounds[1:]))
    search = _exhaustive if math.prod(sizes) <= _EXHAUSTIVE else _descend
    return search(edges, words)


def _exhaustive(edges: NDArray[np.uint8], words: list[slice]) -> NDArray[np.intp]:
    chosen = np.array([word.start for word in words])
    sizes = np.array([word.stop - word.start for word in words])
    from_settled = SIMILARITY[edges[chosen[sizes == 1]]].sum(axis=0)
    open_words = [word for word in words if word.stop - word.start > 1]
    totals = np.zeros(1, dtype=np.int64)  # for every combination of the words so far
    for n, word in enumerate(open_words):
        similarity = SIMILARITY[edges[:, word]]
        gains = from_settled[None, word]
        for earlier in open_words[:n]:
            gains = (gains[:, None] + similarity[earlier]).reshape(-1, gains.shape[1])
        totals = (totals[:, None] + gains).ravel()
    chosen[sizes > 1] += np.array(np.unravel_index(totals.argmax(), sizes[sizes > 1]), dtype=int)
    return chosen


def _descend(edges: NDArray[np.uint8], words: list[slice]) -> NDArray[np.intp]:
    """Coordinate descent, from the most central senses as anchors, all at once."""
    centrality = sum(SIMILARITY.take(edges[word].min(axis=0)) for word in words)
    affordable = np.clip(_EFFORT // (len(words) * len(edges)), _FEWEST_STARTS, _MOST_STARTS)
    anchors = np.argsort(-centrality, kind="stable")[:affordable]
    chosen = np.array([word.start + edges[word, anchors].argmin(axis=0) for word in words])
    runs = np.arange(len(anchors))
    # (runs, senses): each sense's summed similarity to those chosen in the run.
    support: Any = sum(SIMILARITY.take(edges[senses]) for senses in chosen)
    changed = True
    while changed:
        changed = False
        for word, senses in zip(words, chosen, strict=True):
            from_others = support[:, word] - SIMILARITY[edges[senses, word]]
            best = word.start + from_others.argmax(axis=1)
            if len(moved := np.flatnonzero(best != senses)):
                support[moved] += SIMILARITY[edges[best[moved]]] - SIMILARITY[edges[senses[moved]]]
                senses[:], changed = best, True
    return chosen[:, support[runs, chosen].sum(axis=0).argmax()]
