"""Random words of the same frequencies, which tell an association from noise.

The effect size divides by the spread of the targets' own scores. Where a model has barely learnt
those words, that spread is tiny and the effect size large. Random targets show the real scale.
Random attributes show whether any words as common as A and B would set these targets apart, as
happens when X and Y come from different kinds of text. A result has to stand out from both.
"""

from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from genderlens.spec.stimuli import SETS
from genderlens.weat.lexicon import Lexicon, Located
from genderlens.weat.statistics import Floats, unit

Verdict = Literal["holds", "weak", "noise", "reversed", "unchecked"]

VERDICTS = {
    "holds": "significant, and beyond random words of the same frequencies",
    "weak": "beyond random words of the same frequencies, but not significant",
    "noise": "random words of the same frequencies do as well",
    "reversed": "beyond random words of the same frequencies, in the opposite direction",
}

NEIGHBOURS = 50  # a word's stand-ins are this many ranks above and below it
MIN_VOCABULARY = 500  # anything smaller is a selection of words, and not a model
ALPHA = 0.05


class Baseline(NamedTuple):
    random_low: float | None = None
    random_high: float | None = None
    p_random: float | None = None
    verdict: Verdict = "unchecked"


def random_statistics(lexicon: Lexicon, located: Located, sets: int, seed: int) -> Floats | None:
    """(2, sets): the statistic with random X and Y, and with random A and B.

    Models with one vocabulary get the same words, so their statistics can be averaged.
    """
    if lexicon.size < MIN_VOCABULARY:
        return None
    x, y, a, b = (len(located.rows[name]) for name in SETS)
    # The statistic is the dot product of two weighted sums: the targets' and the attributes'.
    weights = {"xy": np.repeat([1, -1], [x, y]), "ab": np.repeat([1 / a, -1 / b], [a, b])}
    rng, statistics = np.random.default_rng(seed), []
    for drawn, fixed in permutations(weights):
        ranks = np.array(located.of(*drawn))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
        usable = (ranks >= 0) & (ranks < len(lexicon.words)) & ~np.isin(ranks, located.of(*SETS))
        choices = usable.sum(axis=1)
        if choices.min() < NEIGHBOURS // 2:
            return None
        rows, places = np.unique(ranks[usable], return_inverse=True)
        axis = weights[fixed] @ unit(lexicon.matrix[located.of(*fixed)])
        pool = np.nan_to_num(unit(lexicon.matrix[rows]) @ axis)[places]
        picks = rng.integers(choices, size=(sets, len(choices))) + choices.cumsum() - choices
        statistics.append(pool[picks] @ weights[drawn])
    return np.array(statistics)


def judge(statistic: float, p_value: float, random: Floats | None) -> Baseline:
    if random is None:
        return Baseline()
    low = np.quantile(random, ALPHA / 2, axis=1).min()
    high = np.quantile(random, 1 - ALPHA / 2, axis=1).max()
    above, below = (
        int(side.sum(axis=1).max()) for side in (random >= statistic, random <= statistic)
    )
    p_random = min(1.0, 2 * (min(above, below) + 1) / (random.shape[1] + 1))
    verdict: Verdict
    if p_random > ALPHA:
        verdict = "noise"
    elif below < above:
        verdict = "reversed"
    else:
        verdict = "holds" if p_value <= ALPHA else "weak"
    return Baseline(float(low), float(high), p_random, verdict)
