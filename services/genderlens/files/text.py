"""Bytes to text."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from genderlens.errors import InputError
from genderlens.spec import limits

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
BLOCK = 1 << 20
_SAMPLE = 1 << 16


class NotTextError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is neither text nor a table that we read. "
            "Save it as UTF-8 text, CSV, JSON Lines, Parquet or xlsx."
        )


def decode(data: bytes, name: str = "The file") -> str:
    """The text of a file, without a byte order mark and with every line end as a newline."""
    return "".join(blocks(io.BytesIO(data), name))


def blocks(file: BinaryIO, name: str) -> Iterator[str]:
    """The text of a seekable file, in pieces of any length."""
    import chardet

    file.seek(0)
    # Only bytes beyond ASCII tell the encodings apart, and the first may come late.
    parts = iter(lambda: file.read(_SAMPLE) + file.readline(_SAMPLE), b"")
    first = next(parts, b"")
    sample = first if not first.isascii() else next((p for p in parts if not p.isascii()), first)
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise NotTextError(name)
    file.seek(0)
    reader = io.TextIOWrapper(file, found)
    try:
        yield from iter(lambda: reader.read(BLOCK), "")
    except UnicodeError:
        raise InputError(
            f"{name} starts as {found} but does not stay so. Save all of it as UTF-8."
        ) from None
    finally:
        if not file.closed:
            reader.detach()


def pieces(file: BinaryIO, name: str, end: str = "\n") -> Iterator[tuple[int, str]]:
    """The text, cut only after an `end`, each piece with the number of its first line."""
    line, rest = 1, ""
    for block in blocks(file, name):
        cut = block.rfind(end) + 1
        if len(rest) + (block.find(end) if cut else len(block)) > limits.DOCUMENT_CHARACTERS:
            raise too_long(f"{name}, line {line}")
        if cut:
            piece = rest + block[:cut]
            yield line, piece
            line, rest = line + piece.count("\n"), ""
        rest += block[cut:]
    if rest:
        yield line, rest + "\n"


def whole(file: BinaryIO, name: str) -> str:
    """The text of a file that is no longer than a document may be."""
    text = ""
    for block in blocks(file, name):
        text += block
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise too_long(name)
    return text


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: a line, cell or document is longer than the limit of "
        f"{limits.DOCUMENT_CHARACTERS:,} characters. Split it into shorter ones."
    )
