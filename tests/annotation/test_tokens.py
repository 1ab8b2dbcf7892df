import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from genderlens.errors import InputError
from genderlens.ingestion.annotation import annotate_texts, split_sentences
from genderlens.tables.corpus import TYPES, Tokens

PIECES = [
    *"aB1.!?'’\"()[]\\/-:\n\t\xa0\x1c\xad\u200d😀é中  ",
    "He",
    "n't",
    "Dr.",
    "[ 1 ]",
    "www.",
    "hes",
]
TEXTS = st.lists(
    st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=5
)


def forms(text, **options):
    tokens = annotate_texts([text], **options)
    return tokens.types["form"].gather(tokens.ids).to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("she’s hes SHES dont can't cannot", "she ’s he s SHE S do nt ca n't can not"),
        (r"don\'t shouldn't've O'Brien's", r"do n\'t should n't 've O'Brien 's"),
        ("his shed, well, were its id", "his shed , well , were its id"),
        ("great class.He is", "great class . He is"),
        ("s/he (s)he he/she w/o", "s/he (s)he he / she w/o"),
        ("Dr.Abel (U.S.) at 7:30, $1,000.50", "Dr. Abel ( U.S. ) at 7:30 , $ 1,000.50"),
        (
            "see https://x.org/he?a=1. a.b@c.edu, x.com",
            "see https://x.org/he?a=1 . a.b@c.edu , x.com",
        ),
        ("fun😀👩🏽‍🏫:)wow!!! ok...no", "fun 😀 👩🏽‍🏫 :) wow !!! ok ... no"),
        ("well-known e-mail--non-stop", "well - known e-mail -- non-stop"),
        ("UKIP 's `` vote '' did n't", "UKIP 's `` vote '' did n't"),
        ("tab\tand\xa0space cafe\u0301", "tab and space cafe\u0301"),
    ],
)
def test_english_tokens(text, expected):
    assert forms(text) == expected.split(" ")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Gibt's z.B. EU-Länder?", "Gibt 's z.B. EU-Länder ?"),
        ("es", "¿Qué tal, Sra. Núñez?", "¿ Qué tal , Sra. Núñez ?"),
        ("nl", "'s Avonds z'n auto's.", "'s Avonds z'n auto's ."),
    ],
)
def test_other_languages_tokens(language, text, expected):
    assert forms(text, language=language) == expected.split()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Abel met John F. Kennedy.", "I got a B.", "He is fair!"],
        ["take her.", "she is great"],
        ['"Why?" she asked.', 'He said "no."', "Then he left (quickly.)", "Fine"],
        ["Essays, tests, etc. are easy... mostly.", "Labs etc.", "The rest is hard"],
        ["He left . [ 1 ] [ 2 ]", "Wise stayed ."],
    ],
)
def test_sentences(sentences):
    assert split_sentences([" ".join(sentences)]).to_list() == [sentences]


def test_a_wrapped_line_goes_on_but_a_paragraph_does_not():
    found = split_sentences(["Title\nShe was\nkind\n \nand fair", "", "x"]).to_list()
    assert found == [["Title", "She was kind", "and fair"], [], ["x"]]


def test_a_german_ordinal_ends_no_sentence():
    assert split_sentences(["Am 3. Mai. Er kam."], "de").to_list() == [["Am 3. Mai.", "Er kam."]]


def test_pretokenized_text_keeps_its_tokens_and_lines():
    text = "Dr.  don't class.He\ta\xa0b . X\r\n\nand more\n"
    assert forms(text, pretokenized=True) == [
        "Dr.",
        "don't",
        "class.He",
        "a\xa0b",
        ".",
        "X",
        "and",
        "more",
    ]
    assert annotate_texts([text], pretokenized=True).lengths.tolist() == [6, 2]


@given(TEXTS)
@example([])
@example(["", " \n", "[1]", ".", "["])
def test_tokens_keep_the_contract(texts):
    tokens = Tokens.from_table(annotate_texts(texts).to_table())
    assert tokens.types.schema == TYPES
    assert not any(tokens.types.null_count().row(0))
    assert (tokens.lengths > 0).all()
    assert (np.diff(tokens.documents.astype(int)) >= 0).all()
    found = tokens.types["form"].gather(tokens.ids)
    for document, text in enumerate(texts):
        own = found.filter(tokens.token_documents() == document)
        assert "".join(own) == "".join(text.split())


@given(TEXTS)
def test_a_document_does_not_depend_on_its_shard(texts):
    def rows(some):
        tokens = annotate_texts(some)
        return tokens.types[tokens.ids].rows(), tokens.lengths.tolist()

    alone = [rows([text]) for text in texts]
    assert rows(texts) == tuple([item for one in alone for item in one[i]] for i in (0, 1))


def test_an_unknown_language_names_the_known_ones():
    with pytest.raises(InputError, match="de, en, es, nl"):
        annotate_texts(["Bonjour"], language="fr")


@pytest.mark.parametrize("unit", ["\\", "a.", "re-", "1,", "www.", ". ) ", "[", "é'"])
def test_a_long_run_of_one_thing_is_annotated_whole(unit):
    text = unit * 200_000  # quadratic work would not end within the test's time limit
    assert "".join(forms(text)) == text.replace(" ", "")
