"""Vector files, row by row: word2vec text and binary, GloVe and fastText's .vec.

A row's numbers are parsed only on demand, which is what makes large files quick.
"""

import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile
from statistics import multimode
from typing import BinaryIO

import chardet
import numpy as np
from numpy.typing import NDArray

from genderlens.errors import InputError
from genderlens.files import open_decompressed
from genderlens.files.text import ENCODINGS
from genderlens.spec.limits import UNPACKED_FREELY
from genderlens.spec.weat import MAX_DIMENSIONS

Row = tuple[int, str, str | bytes]  # its line or position, its word and its unparsed numbers

_BLOCK = 1 << 20  # also the limit on a line
_HEADER = r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n"
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+|nan|inf)(e[-+]?\d+)?", re.IGNORECASE)
_OTHER_FORMATS = {
    rb"\x80[\x02-\x05]": "a pickle, as gensim's save() writes, and opening one can run any code. "
    "Export the vectors with model.wv.save_word2vec_format(path)",
    rb"\xba\x16\x4f\x2f": "a whole fastText model. Give the .vec file that comes with it",
    rb"\x93NUMPY": "a NumPy array, without words. Save the vectors in word2vec's format",
    rb"PK\x03\x04|(?s:.{257})ustar": "an archive. Unpack it and give the vector file inside",
}


class VectorFile:
    """A seekable file, compressed or not. Iterating reads it from the start."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.name, self._file = name, file
        stream = self._open()
        head = stream.read(_BLOCK)
        # Unpacking is far quicker than reading lines, so this finds a bomb of short ones at once.
        for _ in range(2 * UNPACKED_FREELY // _BLOCK):
            stream.read(_BLOCK)
        for magic, advice in _OTHER_FORMATS.items():
            if re.match(magic, head):
                raise InputError(f"{name} is {advice}.")
        header = re.match(_HEADER.encode(), head)
        self.binary = bool(header and _is_binary(head[header.end() :][:1024]))
        if header and self.binary:
            self._promised, self.dimensions = map(int, header.groups())
            self._start = header.end()
        else:
            self._inspect_text(head)
        if not 2 <= self.dimensions <= MAX_DIMENSIONS:
            raise InputError(
                f"{name} does not hold word vectors of 2 to {MAX_DIMENSIONS:,} dimensions. Give "
                "word2vec's binary format, or text with a word and its numbers on each line, "
                "between spaces."
            )

    def __iter__(self) -> Iterator[Row]:
        count = 0
        for count, row in enumerate(self._binary() if self.binary else self._text(), 1):  # noqa: B007
            yield row
        if count < self._promised:
            raise InputError(
                f"{self.name} has {count:,} whole vectors, but its first line promises "
                f"{self._promised:,}. Fetch it again or, if you shortened it, correct that line."
            )

    def vector(self, row: Row) -> NDArray[np.float32]:
        line, word, numbers = row
        if isinstance(numbers, bytes):
            return np.frombuffer(numbers, "<f4")
        try:
            with np.errstate(over="ignore"):
                return np.array(numbers.split(), np.float32).reshape(self.dimensions)
        except ValueError:
            raise self._broken(line, word) from None

    def _open(self) -> BinaryIO:
        self._file.seek(0)
        return open_decompressed(self._file, self.name)

    def _inspect_text(self, head: bytes) -> None:
        sample = b"\n".join(line[:100] for line in head.split(b"\n") if not line.isascii()) or head
        found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
        self._encoding = found["encoding"] or "utf-8"
        lines = io.StringIO(head.decode(self._encoding, "replace"), newline=None)
        first = list(islice(filter(str.strip, lines), 20))
        if header := first and re.fullmatch(_HEADER, first[0]):
            self._promised, self.dimensions = map(int, header.groups())
        else:
            # The commonest length, since a word may be a number or end in one.
            self._promised, self.dimensions = 0, min(multimode(map(_numbers, first)), default=0)
        self._start = int(bool(header))

    def _text(self) -> Iterator[Row]:
        text = io.TextIOWrapper(self._open(), self._encoding)
        lines = enumerate(map(str.rstrip, iter(lambda: text.readline(_BLOCK), "")), 1)
        try:
            for number, line in islice((pair for pair in lines if pair[1]), self._start, None):
                word, _, numbers = line.partition(" ")
                if not word or "\t" in word or numbers.count(" ") != self.dimensions - 1:
                    word, numbers = self._split(number, line)
                yield number, word, numbers
        except UnicodeError:
            raise InputError(
                f"{self.name} starts as {self._encoding} but does not stay so. Save it as UTF-8."
            ) from None
        finally:
            if not text.closed:
                text.detach()

    def _split(self, number: int, line: str) -> tuple[str, str]:
        """The slow way, for tabs, padding, and words that hold spaces or are one."""
        fields = line.rsplit(None, self.dimensions)
        if len(fields) == self.dimensions and line[0].isspace() and _NUMBER.fullmatch(fields[0]):
            return line[0], line
        if len(fields) <= self.dimensions or len(line) >= _BLOCK - 1:
            raise self._broken(number, fields[0])
        return fields[0].strip(), " ".join(fields[1:])

    def _binary(self) -> Iterator[Row]:
        stream, size = self._open(), 4 * self.dimensions
        buffer, start = b"", self._start
        for number in range(1, self._promised + 1):
            while (space := buffer.find(b" ", start)) < 0 or space + size >= len(buffer):
                if len(buffer) - start > _BLOCK or not (more := stream.read(_BLOCK)):
                    return
                buffer, start = (buffer[start:] + more, 0) if buffer else (more, start)
            # word2vec cuts long words short, even within a character.
            word = buffer[start:space].lstrip(b"\n").decode(errors="replace")
            start = space + 1 + size
            yield number, word, buffer[space + 1 : start]

    def _broken(self, line: int, word: str) -> InputError:
        return InputError(
            f"{self.name}, line {line}: {word!r:.60} is not followed by {self.dimensions} numbers "
            "such as -0.25. Mend or delete that line."
        )


def _is_binary(start: bytes) -> bool:
    control = re.search(rb"[\x00-\x08\x0e-\x1f]", start)
    return bool(start.strip()) and bool(control or not re.search(rb"[ \t][-+.,\deE]+\s", start))


def _numbers(line: str) -> int:
    """How many numbers end the line, after a word."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))
