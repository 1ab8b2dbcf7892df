"""The word lists in vocabulary.toml."""

import tomllib
from pathlib import Path

_FACTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _items(text: str) -> frozenset[str]:
    return frozenset(item.strip() for item in text.split(","))


PLACEHOLDERS = _items(_FACTS["placeholders"])
MISSING = _items(_FACTS["missing"])
COLUMN_WORDS = {role: _items(words) for role, words in _FACTS["columns"].items()}
COMMON_WORDS = {code: frozenset(words.split()) for code, words in _FACTS["languages"].items()}
LANGUAGE_NAMES: dict[str, str] = _FACTS["names"]
