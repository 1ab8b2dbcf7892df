"""`genderlens annotate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from genderlens.spec.annotation import Annotation


def annotate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Plain text, or gzip of it.")],
    language: Annotated[
        str, typer.Option(metavar="L", help="en, de, es or nl. Only English is tagged.")
    ] = Annotation.language,
    pretokenized: Annotated[
        bool, typer.Option("--pretokenized", help="One sentence a line, spaces between tokens.")
    ] = False,
) -> None:
    """Print each token's form, lemma and part of speech, with a blank line after each sentence."""
    import polars as pl

    from genderlens.api.annotation import annotate_parts

    end = (
        pl.when(pl.col("sentence").is_last_distinct()).then(pl.lit("\n\n")).otherwise(pl.lit("\n"))
    )
    lines = pl.concat_str("form", "lemma", "pos", separator="\t") + end
    for part in annotate_parts(file, language=language, pretokenized=pretokenized):
        sys.stdout.buffer.write(part.select(lines.str.join()).item().encode())
