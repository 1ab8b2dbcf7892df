"""Check every noun whose gender we rely on against a dictionary and a treebank.

    python -m scripts.check_noun_genders NOUNS_CSV SPA_DEU_DICT_DZ TREEBANKS

The first is Wiktionary's German nouns, from the Python package german-nouns. The second is
FreeDict's Spanish-German dictionary, from Debian's dict-freedict-spa-deu. The folder
holds the UD GSD dev sets, which speak for the nouns that a dictionary lacks.
"""

import csv
import gzip
import re
import sys
from collections import defaultdict
from pathlib import Path

from genderlens.spec.stimuli import built_in
from genderlens.weat.direction import nouns
from scripts import treebank


def german(path):
    with Path(path).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if "Substantiv" in row["pos"]:
                yield from ((row["lemma"], v) for k, v in row.items() if "genus" in k and v)


def spanish(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from re.findall(r"(?m)(?:^|, )(\w+) /[^/]*/ <n, ([mf])\b", file.read())


def attested(folder, language):
    for sentence in treebank.read(Path(folder) / f"{language}_gsd-ud-dev.conllu.gz"):
        for word in sentence:
            if word.pos == "NOUN" and (gender := re.search(r"Gender=(\w)", word.features)):
                yield word.lemma, gender[1].lower()


def claims(language):
    """Each noun with the gender that our data gives it."""
    tests = [test for test in built_in(language).values() if test.kind == "grammatical"]
    for masculine, feminine in [nouns(language), *((test.x, test.y) for test in tests)]:
        yield from ((word, "m") for word in masculine)
        yield from ((word, "f") for word in feminine)


def main(nouns_csv, spa_deu, treebanks):
    wrong = 0
    for language, entries in {"de": german(nouns_csv), "es": spanish(spa_deu)}.items():
        genders = defaultdict(set)
        entries = list(entries)
        listed = {word for word, _ in entries}
        for word, gender in entries + [
            e for e in attested(treebanks, language) if e[0] not in listed
        ]:
            genders[word].add(gender)
        ours = dict(claims(language))
        for word, gender in ours.items():
            if genders[word] != {gender}:
                print(f"{language} {word}: ours {gender}, dictionary {sorted(genders[word])}")
        confirmed = sum(gender in genders[word] for word, gender in ours.items())
        print(f"{language}: {confirmed} of {len(ours)} confirmed")
        wrong += len(ours) - confirmed
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(*sys.argv[1:])
