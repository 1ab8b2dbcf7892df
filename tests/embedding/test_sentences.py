import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from genderlens.embedding.sentences import LONGEST, from_shards
from genderlens.tables.corpus import TYPES, Tokens


def shard(sentences):
    forms = list(dict.fromkeys(form for sentence in sentences for form in sentence))
    types = [(form, form.lower().removesuffix("s"), "X", form.isalpha()) for form in forms]
    return Tokens(
        pl.DataFrame(types, schema=TYPES, orient="row"),
        np.array([forms.index(form) for sentence in sentences for form in sentence], np.uint32),
        np.array([len(sentence) for sentence in sentences], np.uint32),
        np.zeros(len(sentences), np.uint32),
    )


def read(*shards, version="lemmatized", min_count=1, seed=0):
    return from_shards(map(shard, shards), version=version, min_count=min_count, seed=seed)


def test_vocabulary_is_frequent_words_by_count_then_spelling():
    text = [["Dogs", "chase", "cats", "."], [".", "rare"], ["cat", "chase", "dogs", "dog", "."]]
    lemmas = read(text, min_count=2)
    assert (lemmas.words, lemmas.counts.tolist()) == (["dog", "cat", "chase"], [3, 2, 2])
    assert sorted(lemmas) == [["cat", "chase", "dog", "dog"], ["dog", "chase", "cat"]]
    assert read(text, version="raw", min_count=2).words == ["chase", "dogs"]


@given(
    st.lists(st.lists(st.sampled_from(["a", "A", "as", "b", "c", "!"]), min_size=1), max_size=12),
    st.integers(0, 12),
)
def test_shard_boundaries_do_not_matter(text, cut):
    whole, split = read(text, min_count=2), read(text[:cut], text[cut:], min_count=2)
    assert (whole.words, list(whole)) == (split.words, list(split))
    assert sum(map(len, whole)) == whole.counts.sum()


def test_the_seed_shuffles_sentences():
    text = [["a"] * n for n in range(1, 30)]
    assert list(read(text, seed=1)) != list(read(text, seed=2)) != text
    assert sorted(read(text, seed=1)) == text


def test_an_endless_sentence_is_cut_and_loses_nothing():
    sentences = read([["b"], ["a"] * (2 * LONGEST + 7), ["b", "b"]])
    assert sorted(map(len, sentences)) == [1, 2, 7, LONGEST, LONGEST]
