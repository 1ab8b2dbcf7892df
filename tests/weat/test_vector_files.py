import gzip
import io
import pickle
import tracemalloc
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from genderlens.errors import InputError
from genderlens.weat import formats
from genderlens.weat.vectors import read_vectors

ROWS = {"Tía": [1, 0], "new york": [0.5, -2], "1984": [3, 0.25], "windows 7": [0, 1], "ß": [2, 2]}
TEXT = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items())


def read(content, words=ROWS):
    lexicon = read_vectors(io.BytesIO(content), "v", words)
    return {word: lexicon.matrix[lexicon.find(word)].tolist() for word in words}


def binary(rows, end=b"\n"):
    body = (
        word.replace(" ", "_").encode() + b" " + np.array(vector, "<f4").tobytes() + end
        for word, vector in rows.items()
    )
    return f"{len(rows)} {len(next(iter(rows.values())))}\n".encode() + b"".join(body)


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("v.txt", TEXT)
    return buffer.getvalue()


FORMS = {
    "glove": TEXT.encode(),
    "word2vec": f"5 2\n{TEXT}".encode(),
    "fasttext": f"5 2\n{TEXT}".replace("\n", " \n").encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "binary": binary(ROWS),
    "binary without newlines": binary(ROWS, b""),
    "binary gzip": gzip.compress(binary(ROWS)),
    "windows": f"5 2\n{TEXT}".replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": f"5 2\n{TEXT}".replace("\n", "\r").encode(),
    "utf-16": f"5 2\n{TEXT}".encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "tabs": "".join(f"{word}\t{x}\t{y}\n" for word, (x, y) in ROWS.items()).encode(),
    "padded": "".join(f"  {word:12} {x:e}  {y:e} \n\n" for word, (x, y) in ROWS.items()).encode(),
    "no last newline": TEXT.strip().encode(),
    "a word twice": f"{TEXT}Tía 9 9\n".encode(),
    "blank words": f"{TEXT}\xa0 9 9\n  9 9\n. . . 9 9\n".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(form):
    assert read(FORMS[form]) == ROWS


def test_a_word_with_a_space_is_one_token_even_on_the_first_line():
    lexicon = read_vectors(io.BytesIO(b"new york 1 0\nnew 0 1\n"), "v", ["new york", "new", "york"])
    assert (lexicon.words, lexicon.matrix.tolist()) == (["new york", "new"], [[1, 0], [0, 1]])


@given(st.integers(0, 10**6), st.integers(2, 40), st.booleans())
def test_files_that_gensim_writes_are_read_exactly(tmp_path_factory, seed, dimensions, as_binary):
    model = KeyedVectors(dimensions)
    model.add_vectors(list("abcdéf"), np.random.default_rng(seed).normal(size=(6, dimensions)))
    path = tmp_path_factory.getbasetemp() / "gensim"
    model.save_word2vec_format(path, binary=as_binary)
    assert read(path.read_bytes(), "abcdéf") == {word: model[word].tolist() for word in "abcdéf"}


@pytest.mark.parametrize("block", range(270, 283))
def test_binary_rows_may_straddle_blocks(monkeypatch, block):
    monkeypatch.setattr(formats, "_BLOCK", block)
    rows = {f"w{i}": [i, -i] for i in range(100)}
    assert read(binary(rows), rows) == rows


BROKEN = {
    "pickle": (pickle.dumps(ROWS), "is a pickle"),
    "fasttext model": (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"\.vec file"),
    "zip": (zipped(), "Unpack it"),
    "empty": (b"", "does not hold word vectors"),
    "prose": (b"Call me Ishmael.\nSome years ago\n", "does not hold word vectors"),
    "huge header": (b"1 999999999\n\0\0\0", "does not hold word vectors"),
    "short row": (f"{TEXT}elf 1\n".encode(), "line 6: 'elf' is not followed by 2 numbers"),
    "not a number": (TEXT.replace("0.25", "x").encode(), "line 3: '1984'"),
    "decimal commas": (TEXT.replace(".", ",").encode(), "line 2.*such as -0.25"),
    "wrong header": (f"5 3\n{TEXT}".encode(), "line 2.*3 numbers"),
    "cut text": (f"9 2\n{TEXT}".encode(), "5 whole vectors.*promises 9"),
    "cut binary": (binary(ROWS)[:-3], "4 whole vectors.*promises 5"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-12], "cut short"),
    "giant line": (TEXT.encode() + b"x" * 3_000_000 + b" 1 2\n", "line 6"),
    "bomb": (gzip.compress(TEXT.encode() + b"\n" * 50_000_000, 6), "bomb"),
}


@pytest.mark.parametrize("form", BROKEN)
def test_a_broken_file_is_explained(form):
    content, message = BROKEN[form]
    with pytest.raises(InputError, match=message):
        read(content)


def test_memory_holds_the_wanted_rows_and_not_the_file():
    file = io.BytesIO(binary({f"w{i}": np.full(1000, i) for i in range(10_000)}))
    tracemalloc.start()
    lexicon = read_vectors(file, "v", ["w9999"], around=["w5000"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert lexicon.matrix[:, 0].tolist() == [*range(4950, 5051), 9999]
    assert (lexicon.size, peak < 8_000_000) == (10_000, True)
