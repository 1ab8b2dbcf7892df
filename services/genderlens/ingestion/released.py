"""The layouts of the two corpora that Chang and McKeown released."""

import re
from collections.abc import Iterator

from genderlens.files.header import ITEMS
from genderlens.files.records import Record

_ARTICLE = re.compile(
    r"(?P<title>.*)\n(?P<author>.*)\n(?P<timestamp>.*)\n(?P<url>.*)\n\s*"
    r"TAGS:(?P<tags>.*)\n\s*LABEL:(?P<label>.*)\n?"
)
_PROFESSOR = re.compile(
    r"\s*(?P<professor>\S.*)\n\s*School:(?P<school>.*)\n\s*URL:(?P<url>.*)\n"
    r"\s*Num reviews:(?P<num_reviews>.*)\n\s*Gender:(?P<gender>.*)\n?"
)
_REVIEW = re.compile(r"^[ \t]*Review #\d+\s*\n(?=\s*(?:Rating|Tags|Text):)", re.MULTILINE)
_FIELDS = re.compile(
    r"\s*(?:Rating:(?P<rating>.*)\s*)?(?:Tags:(?P<tags>.*)\s*)?(?:Text:)?(?P<text>(?s:.*))"
)
_GENDERS = {"1": "female", "0": "male", "F": "female", "M": "male"}
_HEAD = 10_000


def article(content: str) -> Record | None:
    """The celebrity article in a file, if it has that layout."""
    found = _ARTICLE.match(content, 0, _HEAD) or _ARTICLE.match(
        content := content.lstrip(), 0, _HEAD
    )
    if not found:
        return None
    return found.groupdict() | {
        "tags": found["tags"].replace(",", ITEMS),
        "gender": _GENDERS.get(found["label"].strip()),
        "text": content[found.end() :],
    }


def reviews(content: str, pages: dict[str, list[str]]) -> Iterator[Record] | None:
    """The reviews in a professor's file, if it has that layout.

    `pages` holds the addresses seen so far under each name, to keep namesakes apart.
    """
    found = _PROFESSOR.match(content, 0, _HEAD)
    if not found:
        return None
    name, page = " ".join(found["professor"].split()), found["url"].strip() or found["school"]
    namesakes = pages.setdefault(name.lower(), [])
    if page not in namesakes:
        namesakes.append(page)
    number = namesakes.index(page) + 1
    professor: Record = found.groupdict() | {
        "professor": name if number == 1 else f"{name} ({number})",
        "gender": _GENDERS.get(found["gender"].strip().upper()),
    }
    fields = map(_FIELDS.match, _REVIEW.split(content[found.end() :])[1:])
    return (professor | review.groupdict() for review in fields if review)
