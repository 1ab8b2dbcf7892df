"""Keeps names that the tagger took for words out of a page without excerpts."""

import polars as pl

FEWEST_SUBJECTS = 3  # a word that is used about fewer may be what somebody is called
FEWEST_FOR_NAMESAKES = 20  # "young" or "king" is a plain word once it is used about this many


def identifying(words: pl.DataFrame, subjects: pl.Series) -> pl.Series:
    """Which terms could name a subject."""
    names = subjects.str.to_lowercase().str.extract_all(r"\p{L}+").explode().drop_nulls()
    users = words["subjects_first"] + words["subjects_second"]
    namesake = words["lemma"].is_in(names.unique().implode())
    return (users < FEWEST_SUBJECTS) | (namesake & (users < FEWEST_FOR_NAMESAKES))
