import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from genderlens.evaluation.statistics import exceeds_p, fleiss_kappa, intrusion_p, paired_p

# The worked example of Wikipedia's "Fleiss' kappa": 14 raters, 10 items, 5 categories.
WORKED = [
    [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
    [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
]  # fmt: skip


def tally(choices):
    return np.array([np.bincount(item, minlength=5) for item in choices])


def test_worked_example():
    assert fleiss_kappa(np.array(WORKED)) == pytest.approx(0.20993, abs=1e-5)


@given(st.integers(0, 999), st.integers(2, 6))
def test_kappa_is_nltks_pi_when_everyone_answers(seed, raters):
    choices = np.random.default_rng(seed).integers(0, 3, (12, raters))
    task = AnnotationTask([(rater, item, c) for (item, rater), c in np.ndenumerate(choices)])
    assert fleiss_kappa(tally(choices)) == pytest.approx(task.pi())


def test_kappa_with_skipped_answers():
    # Agreement (1 + 1/3) / 2 against chance (2/3)² + (1/3)²; the lone answer takes no part.
    assert fleiss_kappa(np.array([[2, 0], [1, 2], [0, 1]])) == pytest.approx(1 / 4)


@pytest.mark.parametrize("counts", [[[1, 0], [0, 1]], [[3, 0], [3, 0]]])
def test_kappa_is_undefined_for_one_rater_or_one_answer(counts):
    assert fleiss_kappa(np.array(counts)) is None


@given(st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=4), min_size=1, max_size=4))
def test_intrusion_p_equals_trying_every_key(choices):
    counts = tally(choices)
    totals = np.array([sum(key) for key in itertools.product(*counts)])
    hits = counts[:, 0].sum()
    assert intrusion_p(counts, hits) == pytest.approx((totals >= hits).mean())


def test_more_people_agreeing_on_one_item_is_no_more_evidence():
    assert intrusion_p(np.array([[50, 0, 0, 0, 0]]), 50) == pytest.approx(0.2)


def test_rank_tests_on_small_and_degenerate_samples():
    assert exceeds_p(np.array([0.7, 0.8, 0.9]), np.array([0.1, 0.2])) == pytest.approx(1 / 10)
    assert exceeds_p(np.ones(3), np.ones(2)) == 1
    assert exceeds_p(np.ones(3), np.ones(0)) is None
    assert paired_p(np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5])) == pytest.approx(2 / 32)
    assert paired_p(np.array([0, 0.5])) == 1
    assert paired_p(np.zeros(4)) == 1
