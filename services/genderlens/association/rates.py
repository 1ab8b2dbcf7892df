"""How often a group's documents use each term."""

import numpy as np
from scipy.special import gammaincinv

from genderlens.association.counts import Counts, Floats

PER = 10_000


def scatter(subjects: Counts, rate: Floats) -> Floats:
    """Per term, the sum over subjects of (count - rate * words) squared."""
    matrix, sizes = subjects.matrix.astype(np.float64), subjects.sizes
    return matrix.power(2).sum(axis=0) - 2 * rate * (sizes @ matrix) + rate**2 * (sizes @ sizes)


def rates(subjects: Counts) -> tuple[Floats, Floats, Floats]:
    """Each term's rate per 10,000 words, and the ends of its 95% interval.

    This is Poisson's exact interval, on a count scaled down by how much more the subjects differ
    from one another than Poisson's law allows.
    """
    count, words, n = subjects.matrix.sum(axis=0), subjects.sizes.sum(), len(subjects.sizes)
    dispersion = np.maximum(scatter(subjects, count / words) * n / (n - 1) / count.clip(1), 1)
    effective, unit = count / dispersion, dispersion * PER / words
    low = np.where(count > 0, gammaincinv(effective, 0.025), 0)
    return count * PER / words, low * unit, gammaincinv(effective + 1, 0.975) * unit
