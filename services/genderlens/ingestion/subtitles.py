"""Subtitles: SubRip files, and OPUS's XML in its tokenized and raw forms."""

import re
from collections.abc import Iterator

from genderlens.errors import InputError
from genderlens.files import text

_TIMES = re.compile(r"^\s*(\d+\s*\n\s*)?\d+:\d+:\d+[,.:]?\d* *-+ ?> *\d+:\d+")
_NOT_SPOKEN = re.compile(r"\{[\\yY][^{}]*\}|^(?:<\w>)?\s*[-–]+|^\d+:\d+:\d+.*-->.*", re.MULTILINE)


def read_subtitles(file: text.File) -> Iterator[str] | None:
    """The cues or sentences of a decompressed file, or None if it is not subtitles."""
    start = file.start[:2_000]
    if not start.strip():
        return None
    if file.suffix == ".srt" or _TIMES.match(start):
        return _subrip(file)
    if file.suffix == ".xml" or re.match(r"\s*<(\?xml|document\b)", start):
        return _opus(file)
    return None


def _subrip(file: text.File) -> Iterator[str]:
    import srt

    # Editors pad lines and leave a title above the first cue; the library expects neither.
    content = "\n".join(map(str.strip, file.whole().split("\n")))
    first = re.search(r"^\d+:\d+:\d+.*>", content, re.MULTILINE)
    start = first.start() if first else 0
    try:
        for cue in srt.parse(content[start:]):
            yield _NOT_SPOKEN.sub("", cue.content)
    except srt.SRTParseError as error:
        line = content.count("\n", 0, start + error.expected_start) + 1
        raise InputError(
            f"{file.name}, line {line} is not a SubRip subtitle, which has times such as "
            "00:01:02,500 --> 00:01:04,000 above its text. Mend or remove the file."
        ) from None


def _opus(file: text.File) -> Iterator[str]:
    from lxml import etree

    parser = etree.XMLPullParser(tag="{*}s", resolve_entities=False, no_network=True)
    sentences = 0
    try:
        for line, piece in file.pieces(">"):
            if "<!ENTITY" in piece:
                raise InputError(
                    f"{file.name} declares XML entities, which can expand without limit. "
                    "Remove the declarations."
                )
            # The text is decoded by now, whatever its declaration says.
            parser.feed(re.sub(r"^\s*<\?xml[^>]*>", "", piece) if line == 1 else piece)
            for _, sentence in parser.read_events():
                sentences += 1
                yield " ".join(" ".join(sentence.itertext()).split())
                sentence.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name}, line {error.lineno} is not well-formed XML ({error.msg}). "
            "Mend or remove the file."
        ) from None
    if not sentences:
        raise text.NotTextError(file.name)
