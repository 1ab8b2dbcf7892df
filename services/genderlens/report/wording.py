"""Numbers and lists as a reader expects them, and the findings that are made of them."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

ABSENT = "–"


class Finding(NamedTuple):
    head: str  # the finding in a few words
    body: Markup  # its evidence
    verdict: str = ""

    def plain(self) -> str:
        verdict = f"{self.verdict}: " if self.verdict else ""
        return f"{verdict}{self.head} {self.body.striptags()}".strip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def decimal(value: float | None, places: int = 2) -> str:
    return ABSENT if value is None else f"{value:z,.{places}f}".replace("-", "−")


def interval(value: float | None, low: float | None, high: float | None) -> str:
    return decimal(value) + ("" if low is None else f" [{decimal(low)}, {decimal(high)}]")


def probability(p: float | None) -> str:
    return ABSENT if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def listing(items: Iterable[str]) -> Markup:
    """Items as in "a, b and c". Those that are not markup are escaped."""
    *most, last = [*items] or [""]
    return Markup(" and ").join([Markup(", ").join(most), last] if most else [last])


def clip(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
