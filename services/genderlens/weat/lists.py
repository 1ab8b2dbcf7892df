"""Files of word lists: JSON, TOML, or a table with a column per list."""

import io
import json
import re
import statistics
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any, BinaryIO

from genderlens import files
from genderlens.errors import InputError
from genderlens.spec.base import parse
from genderlens.spec.stimuli import SETS
from genderlens.spec.weat import MAX_LIST_BYTES, Stimuli

# McCurdy and Serbetçi's objects: masculine in German and feminine in Spanish, and the reverse.
_OBJECTS = ("objects_mdefes", "objects_fdemes")


def read_lists(file: BinaryIO, name: str) -> dict[str, Any]:
    """The file as nested dictionaries, with lists of words at the leaves."""
    data = files.open_decompressed(file, name).read(MAX_LIST_BYTES + 1)
    if len(data) > MAX_LIST_BYTES:
        raise InputError(f"{name} is over {MAX_LIST_BYTES:,} bytes, too large for word lists.")
    suffixes = PurePath(name.lower()).suffixes
    if ".json" not in suffixes and ".toml" not in suffixes:
        table = files.read_table(io.BytesIO(data), name, SETS)
        return {column.name: column.drop_nulls().to_list() for column in table}
    text = files.decode(data, name)
    try:
        content = (tomllib.loads if ".toml" in suffixes else _from_json)(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} cannot be read: {error}. Mend the file.") from None
    if not isinstance(content, dict):
        raise _no_test(name)
    return content


def tests_in(content: Mapping[str, Any], name: str, languages: list[str]) -> list[Stimuli]:
    """The tests in a file: one, several by name, or either of those under a language's code."""
    tests: list[Stimuli] = []
    shared = {}
    for key, part in content.items():
        code = key.strip().lower()
        if not isinstance(part, Mapping) or not (
            code in languages or re.fullmatch("[a-z]{2}", code)
        ):
            shared[key] = part
        elif code in languages:
            tests += _tests(part, name, code)
    if tests := tests + list(_tests(shared, name, None)):
        return tests
    raise _no_test(name)


def split_words(words: Any) -> Any:
    """Words between commas as a list. Anything else is left for `parse` to judge."""
    return [word for word in words.split(",") if word.strip()] if isinstance(words, str) else words


def _tests(content: Mapping[str, Any], name: str, language: str | None) -> Iterator[Stimuli]:
    def test(called: str, kind: str, *lists: Any) -> Stimuli:
        words = dict(zip(SETS, map(split_words, lists), strict=True))
        try:
            return parse(Stimuli, words | {"name": called, "kind": kind, "language": language})
        except InputError as error:
            raise InputError(f"{name}, test {called!r}: {error}") from None

    lists = _by_key(content)
    if lists.keys() >= {"male", "female"} and language:
        attributes = lists["male"], lists["female"]
        objects = _OBJECTS[::-1] if language == "es" else _OBJECTS
        for called, kind, pair in [
            ("career-family", "topical", ("career", "family")),
            ("grammatical-gender", "grammatical", objects),
        ]:
            if lists.keys() >= set(pair):
                yield test(called, kind, *(lists[key] for key in pair), *attributes)
    for called, part in [(Stimuli.name, content), *content.items()]:
        if isinstance(part, Mapping) and (own := _by_key(part)).keys() & set(SETS):
            if absent := [key for key in SETS if key not in own]:
                raise InputError(f"{name}, test {called!r}: add the list {absent[0]}.")
            yield test(own.get("name", called), own.get("kind", "other"), *(own[k] for k in SETS))


def _by_key(content: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in content.items()}


def _from_json(text: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(content := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise ValueError(f"{statistics.mode(keys)!r:.80} stands twice")
        return content

    return json.loads(text, object_pairs_hook=unique)


def _no_test(name: str) -> InputError:
    return InputError(
        f"{name} holds no test for this language. A test is four lists (or columns) called x, y, "
        "a and b; several can stand under their names or under language codes."
    )
