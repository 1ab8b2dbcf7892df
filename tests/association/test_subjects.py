from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse, stats

from genderlens.association.counts import Counts
from genderlens.association.design import design
from genderlens.association.differences import differences
from genderlens.association.rates import rates
from genderlens.association.sample import Sample
from genderlens.association.subjects import SubjectTest, q_values


def draw(rng, sizes, lift=1.0, terms=150):
    """Counts in which subjects have their own tastes, as real ones do."""
    means = np.outer(sizes, 0.02 / np.arange(1, terms + 1)) * lift
    counts = rng.poisson(means * rng.gamma(1.5, 1 / 1.5, means.shape))
    return Counts(sparse.csr_array(counts), np.asarray(sizes, float))


def run(counts, first, rng, strata=None, owners=None):
    owners = np.arange(len(first)) if owners is None else owners
    return Sample(counts, owners, first, strata).test(0.05).run(199, rng)[0]


def test_score_is_standardized_by_the_exact_permutation_variance():
    rng = np.random.default_rng(0)
    counts = draw(rng, rng.integers(200, 3000, 11), terms=12)
    stratum, first = np.arange(11) // 6, np.isin(np.arange(11), [0, 3, 7, 8])
    layout = design(counts.sizes, sparse.csr_array((counts.sizes, (np.arange(11), stratum))))
    scores, _ = SubjectTest(counts, first, layout, 0.05).run(99, rng)

    x = np.column_stack([stratum == 0, stratum == 1, np.sqrt(counts.sizes), counts.sizes])
    y = np.sqrt(counts.matrix.toarray())
    residual = y - x @ np.linalg.lstsq(x, y)[0]
    splits = product(combinations(range(6), 2), combinations(range(6, 11), 2))
    sums = np.array([residual[[*a, *b]].sum(axis=0) for a, b in splits])
    z = residual[first].sum(axis=0) / sums.std(axis=0)
    assert scores.effect == pytest.approx(z * np.sqrt(1 / 4 + 1 / 7), abs=1e-5)


@pytest.mark.parametrize(
    ("subjects", "share", "more_text"), [(12, 0.5, 1), (300, 0.3, 1), (300, 0.04, 1), (400, 0.2, 4)]
)
def test_nothing_is_found_where_nothing_is_planted(subjects, share, more_text):
    rng = np.random.default_rng(1)
    first, alarms = np.arange(subjects) < share * subjects, []
    for _ in range(100):
        sizes = np.ceil(rng.lognormal(6, 1, subjects) * np.where(first, more_text, 1))
        scores = run(draw(rng, sizes), first, rng)
        alarms.append([scores.significant.any(), (scores.q <= 0.05).any()])
    assert np.mean(alarms, axis=0).max() <= 0.11


def test_swapping_the_groups_flips_the_effect_alone():
    rng = np.random.default_rng(2)
    counts, first = draw(rng, rng.integers(100, 3000, 90)), np.arange(90) < 30
    one, other = run(counts, first, rng), run(counts, ~first, rng)
    assert one.effect == pytest.approx(-other.effect)
    assert one.p == pytest.approx(other.p)


def test_one_subject_gives_no_less_than_the_chance_of_their_gender():
    first = np.arange(100) < 4
    counts = Counts(sparse.csr_array(500 * np.eye(100, 1, dtype=int)), np.full(100, 1000.0))
    scores = run(counts, first, np.random.default_rng(0))
    assert scores.p[0] == pytest.approx(2 * 0.04)
    assert not scores.significant[0]


def test_a_confound_that_varies_within_subjects_is_removed():
    rng = np.random.default_rng(3)
    owners = np.repeat(np.arange(400), 6)
    first = owners < 160
    strata = (rng.random(2400) < np.where(first, 0.7, 0.3)).astype(int)
    lift = np.ones((2400, 150))
    lift[strata == 1, 3], lift[first, 5] = 4, 2
    counts = draw(rng, np.full(2400, 200), lift)
    assert run(counts, first, rng, None, owners).significant[[3, 5]].all()
    assert run(counts, first, rng, strata, owners).significant[[3, 5]].tolist() == [False, True]


def test_q_values_match_scipy():
    p = np.random.default_rng(0).random(200) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))


def test_intervals_cover_the_true_rate():
    rng = np.random.default_rng(4)
    true, covered = 200 / np.arange(1, 151), []
    for _ in range(20):
        _, low, high = rates(draw(rng, rng.integers(100, 3000, 200)))
        covered.append((low <= true) & (true <= high))
    assert 0.93 <= np.mean(covered) <= 0.99


def test_a_gap_that_all_slices_share_is_no_difference():
    rng = np.random.default_rng(5)
    alarms, found = [], []
    for _ in range(60):
        slices = []
        for subjects, share, base in [(300, 0.2, 1), (150, 0.6, 3), (200, 0.4, 0.5)]:
            first = np.arange(subjects) < share * subjects
            lift = np.full((subjects, 150), float(base))
            lift[first, :30] *= 2
            lift[first, 0] *= 4 if base == 3 else 1
            slices.append((draw(rng, rng.integers(200, 2000, subjects), lift), first))
        differs = differences(slices, 0.05).differs
        found.append(differs[1, 0])
        alarms.append(differs[:, 1:].any())
    assert np.mean(found) > 0.8
    assert np.mean(alarms) <= 0.1
