import gzip

import pytest

from genderlens.errors import InputError

TERSE = [
    "gr8 prof",
    "ez A lol",
    "avoid",
    "Boring. Hard tests.",
    "Dr. de la Cruz rox",
    "o y u do dis",
]
FOREIGN = [
    "Sie ist eine sehr gute Lehrerin und die Prüfung war nicht schwer.",
    "Es una de las mejores profesoras, pero da mucha tarea.",
    "Очень хороший преподаватель",
]


def table(texts):
    return {"a.tsv": "text\n" + "\n".join(texts)}


def test_terse_english_is_kept_and_foreign_documents_are_counted(read):
    quoting = "She had us read À la recherche du temps perdu and it was the best of the year."
    documents, info = read(table([*TERSE, quoting, *FOREIGN]))
    assert documents["text"].to_list() == [*TERSE, quoting]
    assert info["documents"]["skipped"] == {"other language": 3}


@pytest.mark.parametrize(
    "texts",
    [
        [*TERSE[:2], *(f"{FOREIGN[0]} {i}" for i in range(3))],
        ["Sehr nett", "Nicht fair", "Guter Lehrer", "Immer pünktlich", "Viel Arbeit"],
    ],
)
def test_a_mainly_foreign_corpus_is_refused(read, texts):
    with pytest.raises(InputError, match="seems to be in German"):
        read(table(texts))


@pytest.mark.parametrize("actual", ["en", "de", "es", "nl"])
def test_real_text_passes_only_as_its_own_language(read_corpus, data, actual):
    with gzip.open(data / f"languages/{actual}/tatoeba.txt.gz", "rt", encoding="utf-8") as file:
        files = {"a.txt": "".join(file.readlines(50_000))}
    assert read_corpus(files, actual)[1]["documents"]["skipped"] == {}
    for claimed in {"en", "de", "es", "nl"} - {actual}:
        with pytest.raises(InputError, match=f"study's language is .* \\({claimed}\\)"):
            read_corpus(files, claimed)
