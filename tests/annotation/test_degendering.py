import json

import pytest

from genderlens.ingestion.annotation import annotate_texts
from genderlens.ingestion.annotation.lemmas import merged


def lemmas(text, language, degender=True, **options):
    tokens = annotate_texts([text], language=language, degender=degender, **options)
    return tokens.types["lemma"].gather(tokens.ids).to_list()


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        (
            "en",
            "She gave her book to her, herself. Mrs. X",
            "He gave his book to him, himself. Mr. X",
        ),
        ("de", "Sie gibt ihrer die eine letzte zur ins", "Er gibt seinem das einen letzter zum im"),
        ("de", "diese gute meine ihr welche", "dieser gutes meinem ihm Welcher"),
        ("es", "Ella la una buena esta nuestra mala", "Él el un buen este nuestro malo"),
        ("es", "de a todas ellas solas nosotras nueva", "del al todos ellos solos nosotros nuevo"),
        ("nl", "Zij ziet haar en haar de deze grote", "Hij ziet hem en zijn het dit groot"),
    ],
)
def test_gender_marking_is_removed(language, one, other):
    assert lemmas(one, language) == lemmas(other, language)
    assert lemmas(one, language, degender=False) != lemmas(other, language, degender=False)


def test_content_words_survive():
    assert lemmas("Er kämmt Haare", "de")[1:] == ["kämmen", "haar"]
    assert lemmas("een meter, een koe", "nl") == ["een", "meter", ",", "een", "koe"]
    assert lemmas("la puerta del puerto", "es")[1::2] == ["puerta", "puerto"]


def test_stimuli_stay_apart_with_their_inflections():
    keep = ["Niño", "Nin\u0303a", "zorra", "gato", "padres", "Femenino"]
    text = "NIÑA niño niñas niños zorras zorro gata gatos padres padre femenina"
    expected = "niña niño niña niño zorra zorro gata gato padres padre femenino"
    assert lemmas(text, "es", keep=keep) == expected.split()


def test_every_published_stimulus_is_its_own_lemma(data):
    for language, lists in json.loads((data / "stimuli/mccurdy.json").read_bytes()).items():
        words = [word for some in lists.values() for word in some]
        assert lemmas(" ".join(words), language, keep=words) == [word.lower() for word in words]
        assert merged(words, language) == {}


def test_a_pronoun_among_the_stimuli_is_merged_and_reported():
    assert lemmas("she he children", "en", keep=["She", "children"]) == ["he|she"] * 2 + [
        "children"
    ]
    assert merged(["She", "children"], "en") == {"she": "he|she"}


def test_other_languages_are_untagged():
    types = annotate_texts(["Hola, mundo"], language="es").types.sort("form")
    assert types.select("pos", "word").rows() == [("X", False), ("X", True), ("X", True)]
