"""Agreement and significance. `counts` is always items by choices: how many chose each."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats


def fleiss_kappa(counts: NDArray[np.int64]) -> float | None:
    """Fleiss (1971), over the items with two answers or more; None where it is undefined.

    Items weigh equally, however many answered them. NLTK's `pi` is the same figure, but it
    needs everyone to answer every item.
    """
    counts = counts[counts.sum(axis=1) > 1]
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return None
    raters = counts.sum(axis=1, keepdims=True)
    observed = (counts * (counts - 1) / (raters * (raters - 1))).sum(axis=1).mean()
    expected = np.square((counts / raters).mean(axis=0)).sum()
    return float((observed - expected) / (1 - expected))


def intrusion_p(counts: NDArray[np.int64], hits: int) -> float:
    """The exact chance of `hits` right answers or more if any word could be the intruder.

    The answers stay as given, so people who agree on one item are not independent evidence.
    """
    chances = np.ones(1)
    for item in counts:
        chances = np.convolve(chances, np.bincount(item) / len(item))
    return float(np.clip(chances[hits:].sum(), np.finfo(float).tiny, 1))


def exceeds_p(higher: NDArray[np.float64], lower: NDArray[np.float64]) -> float | None:
    """One-sided Mann-Whitney test on the words' shares of yes."""
    if not (len(higher) and len(lower)):
        return None
    if np.ptp(np.concatenate([higher, lower])) == 0:
        return 1.0
    return float(stats.mannwhitneyu(higher, lower, alternative="greater").pvalue)


def paired_p(differences: NDArray[np.float64]) -> float | None:
    """Two-sided Wilcoxon test on the differences between two labels' shares of yes, by word."""
    if not len(differences):
        return None
    differences = differences.round(12)  # equal shares must tie
    changed = differences[differences != 0]
    return float(stats.wilcoxon(changed).pvalue) if len(changed) else 1.0
