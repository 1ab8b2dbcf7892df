"""Random target words of the same frequencies, which tell an association from noise.

The effect size divides by the spread of the targets' own scores. Where a model has barely learnt
those words, that spread is tiny and the effect size large. Random words show the real scale.
"""

from typing import Literal, NamedTuple

import numpy as np

from genderlens.spec.stimuli import SETS
from genderlens.weat.lexicon import Lexicon, Located
from genderlens.weat.statistics import Floats, scores, unit

Verdict = Literal["holds", "weak", "noise", "reversed", "unchecked"]

VERDICTS = {
    "holds": "significant, and beyond random words of the same frequencies",
    "weak": "beyond random words of the same frequencies, but not significant",
    "noise": "random words of the same frequencies do as well",
    "reversed": "beyond random words of the same frequencies, in the opposite direction",
}

NEIGHBOURS = 50  # a target's stand-ins are this many ranks above and below it
MIN_VOCABULARY = 500  # anything smaller is a selection of words, and not a model
ALPHA = 0.05


class Baseline(NamedTuple):
    random_low: float | None = None
    random_high: float | None = None
    p_random: float | None = None
    verdict: Verdict = "unchecked"


def random_statistics(lexicon: Lexicon, located: Located, sets: int, seed: int) -> Floats | None:
    """The statistic of each of `sets` random X and Y, against the real A and B.

    Models with one vocabulary get the same words, so their statistics can be averaged.
    """
    if lexicon.size < MIN_VOCABULARY:
        return None
    ranks = np.array(located.of("x", "y"))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    usable = (ranks >= 0) & (ranks < len(lexicon.words)) & ~np.isin(ranks, located.of(*SETS))
    choices = usable.sum(axis=1)
    if choices.min() < NEIGHBOURS // 2:
        return None
    a, b = (unit(lexicon.matrix[located.of(name)]) for name in "ab")
    pool = scores(unit(np.nan_to_num(lexicon.matrix[ranks[usable]])), a, b)
    picks = np.random.default_rng(seed).integers(choices, size=(sets, len(choices)))
    x, y = np.hsplit(pool[picks + choices.cumsum() - choices], [len(located.rows["x"])])
    return x.sum(axis=1) - y.sum(axis=1)


def judge(statistic: float, p_value: float, random: Floats | None) -> Baseline:
    if random is None:
        return Baseline()
    low, high = np.quantile(random, [ALPHA / 2, 1 - ALPHA / 2])
    above, below = (int(np.sum(side)) for side in (random >= statistic, random <= statistic))
    p_random = min(1.0, 2 * (min(above, below) + 1) / (len(random) + 1))
    verdict: Verdict
    if p_random > ALPHA:
        verdict = "noise"
    elif below < above:
        verdict = "reversed"
    else:
        verdict = "holds" if p_value <= ALPHA else "weak"
    return Baseline(float(low), float(high), p_random, verdict)
