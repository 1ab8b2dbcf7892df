"""`genderlens label`."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from genderlens.cli.common import Json
from genderlens.spec.base import Method
from genderlens.spec.clustering import Labeling


def label(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="English words.")],
    pos: Annotated[
        Literal["NOUN", "VERB"] | None,
        typer.Option(help="Read the words as this.", show_default="either", case_sensitive=False),
    ] = None,
    method: Annotated[
        Method, typer.Option(help="paper: nouns only, and no label is judged.")
    ] = Labeling.method,
    wordnet: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A WordNet database.", show_default="3.0")
    ] = None,
    as_json: Json = False,
) -> None:
    """Name a group of words by the nearest WordNet categories."""
    from genderlens.api import labeling

    given = [word for argument in words for word in argument.split(",")]
    naming = labeling.label(given, pos=pos, method=method, wordnet=wordnet)
    if as_json:
        typer.echo(json.dumps(dataclasses.asdict(naming)))
        return
    for name in naming.labels:
        fault = naming.poor_fits.get(name)
        typer.echo(f"{name}  (poor fit: {fault})" if fault else name)
    if not naming.labels:
        typer.echo("No label: WordNet has no category above these words.", err=True)
    if naming.missing:
        typer.echo(f"Not a {naming.pos.lower()} in WordNet: {', '.join(naming.missing)}", err=True)
