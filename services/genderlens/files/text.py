"""Bytes to text."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from genderlens.errors import InputError
from genderlens.spec import limits

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
BLOCK = 1 << 22
_SAMPLE = 1 << 16


def decode(data: bytes, name: str = "The file") -> str:
    """The text of a file, without a byte order mark and with every line end as a newline."""
    return "".join(blocks(io.BytesIO(data), name))


def blocks(file: BinaryIO, name: str) -> Iterator[str]:
    """The text of a seekable file, in pieces of any length."""
    import chardet

    # Only bytes beyond ASCII tell the encodings apart, and the first may come late.
    pieces = iter(lambda: file.read(_SAMPLE) + file.readline(_SAMPLE), b"")
    first = next(pieces, b"")
    sample = first if not first.isascii() else next((p for p in pieces if not p.isascii()), first)
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise InputError(f"{name} is not text. Save it as UTF-8 text or CSV.")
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


def whole_lines(file: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """The text in pieces that end in a newline, each with the number of its first line."""
    line, rest = 1, ""
    for block in blocks(file, name):
        if len(rest) + len(block.partition("\n")[0]) > limits.DOCUMENT_CHARACTERS:
            raise too_long(f"{name}, line {line}")
        end = block.rfind("\n") + 1
        if end:
            yield line, rest + block[:end]
            line, rest = line + block.count("\n"), ""
        rest += block[end:]
    if rest:
        yield line, rest + "\n"


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: a line, cell or document is longer than the limit of "
        f"{limits.DOCUMENT_CHARACTERS:,} characters. Split it into shorter ones."
    )
