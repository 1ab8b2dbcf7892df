import numpy as np
import polars as pl
import pytest

from benchmarks.tagging import STYLES, accuracy
from genderlens.ingestion.annotation import annotate_texts, tagger
from scripts import treebank


def analyses(text):
    tokens = annotate_texts([text])
    return {form: (lemma, pos) for form, lemma, pos, _ in tokens.types[tokens.ids].rows()}


@pytest.mark.parametrize(
    ("style", "least"),
    [
        ("as written", 0.953),
        ("lower case", 0.945),
        ("shouted", 0.945),
        ("unpunctuated", 0.94),
        ("lower case, unpunctuated", 0.935),
    ],
)
def test_accuracy_on_the_treebank(data, style, least):
    tags, lemmas = accuracy(STYLES[style](treebank.ewt(data, "test")))
    assert tags >= least
    assert lemmas >= 0.97


@pytest.mark.parametrize(
    ("text", "form", "lemma", "pos"),
    [
        ("I hated this class.", "hated", "hate", "VERB"),
        ("She cared about us.", "cared", "care", "VERB"),
        ("She is caring, boring and entertaining.", "caring", "caring", "ADJ"),
        ("She is caring, boring and entertaining.", "boring", "boring", "ADJ"),
        ("His lectures are entertaining.", "entertaining", "entertaining", "ADJ"),
        ("She is teaching two classes.", "teaching", "teach", "VERB"),
        ("The quizzes were easier.", "quizzes", "quiz", "NOUN"),
        ("The quizzes were easier.", "easier", "easy", "ADJ"),
        ("He teaches statistics to women.", "statistics", "statistics", "NOUN"),
        ("He teaches statistics to women.", "women", "woman", "NOUN"),
        ("He vlogged about it.", "vlogged", "vlog", "VERB"),
        ("Dr. Abel is nice.", "Abel", "abel", "PROPN"),
        ("Hatalsky is a good professor.", "Hatalsky", "hatalsky", "PROPN"),
        ("jimenez is an ok teacher", "jimenez", "jimenez", "PROPN"),
        ("Harold Wise was a member . [ 11 ] Wise also spoke .", "Wise", "wise", "PROPN"),
        ("I had Dr. Call and liked it. Call is nice.", "Call", "call", "PROPN"),
        ("HE IS THE WORST TEACHER EVER DONT TAKE HIM", "TEACHER", "teacher", "NOUN"),
        ("shes awesome and her tests are fair", "awesome", "awesome", "ADJ"),
        ("She was born in Ohio.", "born", "born", "VERB"),
        ("She starred in a miniseries.", "miniseries", "miniseries", "NOUN"),
        ("a great teacher 😀", "😀", "😀", "SYM"),
    ],
)
def test_the_language_of_reviews(text, form, lemma, pos):
    assert analyses(text)[form] == (lemma, pos)


def test_marks_numbers_and_addresses_are_no_terms():
    text = "A singer [ 1 ] [ citation needed ] [ a ] of the 101 at www.songs.com/list ."
    assert [f for f, (_, pos) in analyses(text).items() if pos in ("NOUN", "VERB", "ADJ")] == [
        "singer"
    ]
    words = annotate_texts([text]).types.filter("word")["form"]
    assert not words.is_in(["1", "citation", "[", "."]).any()


def test_blocks_of_tokens_leave_no_seam(data, monkeypatch):
    texts = pl.read_csv(data / "reviews/polyratings.csv.gz", n_rows=60)["review"]
    whole = annotate_texts(texts)
    monkeypatch.setattr(tagger, "_BLOCK", 48)
    parts = annotate_texts(texts)
    assert whole.to_table().equals(parts.to_table())


def test_the_quick_maximum_is_a_maximum():
    scores = np.random.default_rng(0).integers(-2000, 2000, (500, 16), dtype=np.int16)
    assert (scores[np.arange(500), tagger._best(scores)] == scores.max(axis=1)).all()
