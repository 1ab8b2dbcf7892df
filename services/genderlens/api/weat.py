"""`run_weat` and `degender`: on finished vectors."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np
from numpy.typing import ArrayLike

from genderlens import files
from genderlens.errors import InputError
from genderlens.spec.base import parse
from genderlens.spec.stimuli import SETS, check_battery, select
from genderlens.spec.weat import Alternative, Battery, Deviation, Stimuli, Testing, Weat
from genderlens.weat.analysis import WeatResult
from genderlens.weat.lexicon import Lexicon
from genderlens.weat.lists import read_lists, split_words, tests_in
from genderlens.weat.single import run_test
from genderlens.weat.vectors import write_degendered

PathArg = str | os.PathLike[str]
Words = Iterable[str] | os.PathLike[str]
Lists = PathArg | Mapping[str, Any]


class KeyedVectors(Protocol):
    """gensim's vectors, such as `model.wv`."""

    index_to_key: list[str]
    vectors: Any


def run_weat(
    vectors: PathArg | KeyedVectors | Mapping[str, ArrayLike],
    test: str | None = None,
    *,
    x: Words | None = None,
    y: Words | None = None,
    a: Words | None = None,
    b: Words | None = None,
    lists: Lists | None = None,
    language: str = Weat.language,
    degender: bool = False,
    alternative: Alternative = Testing.alternative,
    deviation: Deviation = Testing.deviation,
    draws: int = Testing.draws,
    min_words: int = Testing.min_words,
    seed: int = Testing.seed,
) -> WeatResult:
    """Test whether the targets `x` are nearer to the attributes `a`, and `y` to `b`.

    `vectors` is a file (word2vec, GloVe or fastText's .vec, compressed or not), gensim's
    `KeyedVectors` or a dictionary. Give a built-in `test`, a file of `lists`, or the four lists:
    each as words, as one string with commas, as a `Path`, or as the name of a list in `lists`.
    `degender` first removes the direction of grammatical gender in `language`.
    """
    options = {"alternative": alternative, "deviation": deviation, "draws": draws}
    testing = parse(Testing, options | {"min_words": min_words, "seed": seed})
    language = language.lower()
    stimuli = _choose(test, dict(zip(SETS, (x, y, a, b), strict=True)), lists, language)
    without = language if degender else None
    if not isinstance(vectors, str | os.PathLike):
        return run_test(_in_memory(vectors), stimuli, testing, without)
    with _open(vectors) as file:
        return run_test((file, Path(vectors).name), stimuli, testing, without)


def degender(vectors: PathArg, out: PathArg, *, language: str) -> int:
    """Write `vectors` to the new file `out`, without the direction of grammatical gender.

    `out` is in word2vec's format: binary if its name ends in .bin, else text. Returns the
    number of words.
    """
    target = Path(out).expanduser()
    if target.exists():
        raise InputError(f"{target} exists and would be overwritten. Choose a new file.")
    if target.suffix.lower() in (".gz", ".bz2", ".xz", ".zip"):
        raise InputError(f"{target} would not be compressed. End its name in .bin, .vec or .txt.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with _open(vectors) as file, tempfile.TemporaryDirectory(dir=target.parent) as staging:
        partial = Path(staging, target.name)
        with partial.open("wb") as copy:
            binary = target.suffix.lower() == ".bin"
            count = write_degendered(
                file, Path(vectors).name, language.lower(), copy, binary=binary
            )
        partial.replace(target)
    return count


def own_tests(lists: Lists | None, languages: list[str]) -> list[Stimuli]:
    """The tests for these languages in a file of lists, or in a dictionary of the same layout."""
    return [] if lists is None else tests_in(*_content(lists), languages)


def _choose(
    test: str | None, sets: dict[str, Words | None], lists: Lists | None, language: str
) -> Stimuli:
    absent = [f"--{name}" for name, words in sets.items() if words is None]
    if len(absent) == len(SETS) and (test or lists is not None):
        own = own_tests(lists, [language])
    elif test:
        raise InputError("Give either --test or the lists --x, --y, --a and --b, not both.")
    elif absent:
        raise InputError(
            f"Give --test NAME, --lists FILE or all four lists: {absent[0]} is absent."
        )
    else:
        named = _content(lists)[0] if lists is not None else {}
        own = [parse(Stimuli, {name: _words(words, named) for name, words in sets.items()})]
    battery = Battery(tests=(test,) if test else (), stimuli=tuple(own))
    check_battery(battery, [language])
    chosen = select(battery, language)
    if len(chosen) > 1:
        names = ", ".join(stimuli.name for stimuli in chosen)
        raise InputError(f"The lists make several tests. Choose one with --test: {names}.")
    return chosen[0]


def _words(words: Words | None, named: Mapping[str, Any]) -> Any:
    if isinstance(words, os.PathLike):
        with _open(words) as file:
            return files.read_words(file, Path(words).name)
    return split_words(named.get(words, words) if isinstance(words, str) else words)


def _content(lists: Lists) -> tuple[Mapping[str, Any], str]:
    if isinstance(lists, Mapping):
        return lists, "lists"
    with _open(lists) as file:
        return read_lists(file, Path(lists).name), Path(lists).name


def _in_memory(vectors: KeyedVectors | Mapping[str, ArrayLike]) -> Lexicon:
    if not isinstance(vectors, Mapping):
        return Lexicon(vectors.index_to_key, vectors.vectors, len(vectors.index_to_key))
    try:
        return Lexicon(list(vectors), np.vstack(list(vectors.values())).astype(np.float64))
    except ValueError:
        raise InputError("Give each word a vector of numbers, all of one length.") from None


def _open(path: PathArg) -> BinaryIO:
    found = Path(path).expanduser()
    if not found.is_file():
        raise InputError(f"There is no file {str(found)!r:.200}. Check the path.")
    return found.open("rb")
