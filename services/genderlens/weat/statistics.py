"""The Word Embedding Association Test of Caliskan, Bryson and Narayanan (2017).

`x` and `y` are the scores s(w) of the two sets of target words.
"""

import math
from itertools import accumulate

import numpy as np
from numpy.typing import DTypeLike, NDArray

from genderlens.spec.weat import Alternative, Deviation

Floats = NDArray[np.float64]

RESAMPLES = 1_000
TIE = 1e-12  # sums of the same scores in another order differ by less
_EXACT_SUMS = 2**18  # per half of the words: enough for 18 + 18
_CELLS = 2**20  # drawn at a time


def unit(vectors: NDArray[np.floating], precision: DTypeLike = np.float64) -> Floats:
    """Each row at length 1. A zero row stays zero."""
    rows = vectors.astype(precision, copy=False)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.where(lengths > 0, lengths, 1)[:, None]


def scores(words: Floats, a: Floats, b: Floats) -> Floats:
    """s(w): mean cosine to A minus mean cosine to B, for unit vectors (words, dimensions)."""
    return words @ (a.mean(axis=0) - b.mean(axis=0))


def effect_size(x: Floats, y: Floats, deviation: Deviation) -> float:
    return float((x.mean() - y.mean()) / np.concatenate([x, y]).std(ddof=_ddof(deviation)))


def p_value(
    x: Floats, y: Floats, *, alternative: Alternative, draws: int, seed: int
) -> tuple[float, bool]:
    """The share of partitions of X ∪ Y as extreme as this one, and whether all were counted.

    The statistic rises with the sum over either set alone, so only the smaller set is chosen.
    Centring makes "as extreme" symmetric for sets of unequal size too, and sorting makes the
    draws independent of the words' order.
    """
    pooled = np.sort(np.concatenate([x, y]))
    centre = pooled.mean()
    pooled -= centre
    size = min(len(x), len(y))
    observed = (x if len(x) == size else y).sum() - size * centre
    if alternative == "two-sided":
        low, high = -abs(observed), abs(observed)
    else:
        low, high = (-np.inf, observed) if len(x) == size else (observed, np.inf)
    low, high = low + TIE, high - TIE

    half = (len(pooled) + 1) // 2
    subsets = accumulate(math.comb(half, k) for k in range(size + 1))
    if all(count <= _EXACT_SUMS for count in subsets):
        return _exact_share(pooled[:half], pooled[half:], size, low, high), True

    rng, extreme, step = np.random.default_rng(seed), 0, _CELLS // len(pooled)
    for start in range(0, draws, step):
        shuffled = rng.permuted(np.tile(pooled, (min(step, draws - start), 1)), axis=1)
        sums = shuffled[:, :size].sum(axis=1)
        extreme += int(np.count_nonzero((sums <= low) | (sums >= high)))
    return (extreme + 1) / (draws + 1), False


def bootstrap(
    x: Floats, y: Floats, a: Floats, b: Floats, *, deviation: Deviation, seed: int
) -> tuple[float, float] | None:
    """The effect size's 95% percentile interval when all four lists of unit vectors are
    resampled. None where a target list has one word."""
    if min(len(x), len(y)) < 2:
        return None
    rng = np.random.default_rng(seed)
    targets = np.concatenate([x, y])
    resampled = _weights(len(a), rng) @ (a @ targets.T) - _weights(len(b), rng) @ (b @ targets.T)
    first, second = (
        np.take_along_axis(part, rng.integers(part.shape[1], size=part.shape), axis=1)
        for part in np.hsplit(resampled, [len(x)])
    )
    spread = np.hstack([first, second]).std(axis=1, ddof=_ddof(deviation))
    effects = (first.mean(axis=1) - second.mean(axis=1))[spread > TIE] / spread[spread > TIE]
    low, high = np.quantile(effects, [0.025, 0.975])
    return float(low), float(high)


def _weights(size: int, rng: np.random.Generator) -> Floats:
    """(RESAMPLES, size): each word's share of a resample."""
    picks = rng.integers(size, size=(RESAMPLES, size)) + size * np.arange(RESAMPLES)[:, None]
    return np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape) / size


def _exact_share(first: Floats, second: Floats, size: int, low: float, high: float) -> float:
    """The share of subsets of `size` whose sum is at most `low` or at least `high`.

    Meeting in the middle: a subset is one of each half, and the pairs are counted by searching.
    """
    total, within = math.comb(len(first) + len(second), size), 0
    for left, right in zip(_sums(first, size), reversed(_sums(second, size)), strict=True):
        below_high = np.searchsorted(right, high - left, side="left")
        within += int(np.maximum(below_high - np.searchsorted(right, low - left, "right"), 0).sum())
    return (total - within) / total


def _sums(values: Floats, size: int) -> list[Floats]:
    """For each k up to `size`, the sorted sums of all subsets of k values."""
    sums: list[Floats] = [np.zeros(1), *[np.empty(0)] * size]
    for value in values:
        for k in range(size, 0, -1):
            sums[k] = np.concatenate([sums[k], sums[k - 1] + value])
    return [np.sort(part) for part in sums]


def _ddof(deviation: Deviation) -> int:
    return 1 if deviation == "sample" else 0
