"""Parameters of tokenizing, tagging and lemmatizing."""

from dataclasses import dataclass

from genderlens.spec.base import Name, Params


@dataclass(frozen=True, kw_only=True)
class Annotation(Params):
    language: Name = "en"
    degender: bool = False  # lemmas lose all gender marking: she and he become one word
    keep: tuple[Name, ...] = ()  # stimulus words, which stay apart from one another as lemmas
