"""Does a term's gender gap differ between one slice and the others?

A score test of the model in which each slice has its own rate and all share one ratio between the
groups. Its variance comes from how subjects differ, and is never taken below the model's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from genderlens.association.counts import Counts, Floats, Mask
from genderlens.association.rates import scatter

FEWEST = 5  # independent uses expected of each group, in the slice and outside it


@dataclass(frozen=True)
class Differences:
    """All (slices, terms)."""

    ratio: Floats
    ratio_elsewhere: Floats
    p: Floats  # NaN where the term is too rare to test
    differs: Mask


def differences(slices: Sequence[tuple[Counts, Mask]], alpha: float) -> Differences:
    """`slices` holds each slice's subjects, and which of them are in the first group."""
    groups = [(subjects.rows(first), subjects.rows(~first)) for subjects, first in slices]
    x1, x2 = (np.array([pair[g].matrix.sum(axis=0) for pair in groups], float) for g in (0, 1))
    n1, n2 = (np.array([[pair[g].sizes.sum()] for pair in groups]) for g in (0, 1))
    total, offset = x1 + x2, np.log(n1 / n2)

    low, high = np.full(x1.shape[1], -20.0), np.full(x1.shape[1], 20.0)
    for _ in range(35):  # bisect for the log of the shared ratio
        middle = (low + high) / 2
        share = expit(offset + middle)
        above = (total * share).sum(axis=0) > x1.sum(axis=0)
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    e1, e2 = total * share, total * (1 - share)

    model = e1 * (1 - share)
    seen = np.array(
        [
            (1 - share[k]) ** 2 * scatter(a, e1[k] / n1[k])
            + share[k] ** 2 * scatter(b, e2[k] / n2[k])
            for k, (a, b) in enumerate(groups)
        ]
    )
    information = model.sum(axis=0).clip(1e-12)
    dispersion = np.maximum(seen.sum(axis=0) / information, 1)
    own, weight = np.maximum(seen, dispersion * model), model / information
    variance = (1 - weight) ** 2 * own + weight**2 * _elsewhere(own)

    tested = np.min([e1, e2, _elsewhere(e1), _elsewhere(e2)], axis=0) >= FEWEST * dispersion
    p = np.where(tested, 2 * ndtr(-np.abs(x1 - e1) / np.sqrt(variance.clip(1e-12))), np.nan)
    tests = tested.sum() / (2 if len(slices) == 2 else 1)  # two slices make one comparison
    # Mantel and Haenszel's ratio, with half a use added in proportion to the groups' sizes.
    a, b = x1 * n2 / (n1 + n2), x2 * n1 / (n1 + n2)
    return Differences(
        (a + 0.25) / (b + 0.25),
        (_elsewhere(a) + 0.25) / (_elsewhere(b) + 0.25),
        p,
        p <= alpha / max(tests, 1),
    )


def _elsewhere(values: Floats) -> Floats:
    return values.sum(axis=0) - values
