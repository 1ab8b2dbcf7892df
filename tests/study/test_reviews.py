import polars as pl
import pytest

import genderlens
from benchmarks.calibration import load_sample, shuffle


@pytest.fixture(scope="module")
def reviews(data, tmp_path_factory):
    corpus, out = data / "reviews/polyratings.csv.gz", tmp_path_factory.mktemp("reviews")

    def run(**options):
        return genderlens.discover(corpus, out, text="review", subject="professor", **options)

    return run


def test_the_papers_words_lean_the_papers_way(reviews, data):
    words = reviews().words
    common = words.filter(pl.col("count_female") + pl.col("count_male") >= 20)
    both = pl.read_csv(data / "expected/table6.csv").join(common, on=["lemma", "pos"])
    assert len(both) >= 140
    assert (both["gender"] == both["gender_right"]).mean() >= 0.75
    assert words["significant"].sum() >= 80


def test_shuffled_genders_fool_the_papers_test_and_not_ours(reviews):
    found = shuffle(load_sample(reviews()), shuffles=60, permutations=99)
    assert (found["significant"] > 0).mean() <= 0.12
    assert found["significant_paper"].median() >= 10


def test_holding_the_department_fixed_weakens_field_words_only(reviews):
    words = reviews(control="department").words
    essay = words.filter(lemma="essay", pos="NOUN").row(0, named=True)
    assert essay["significant_uncontrolled"]
    assert not essay["significant"]
    assert words.filter(pl.col("lemma").is_in(["sweet", "funny"]), pos="ADJ")["significant"].all()
