"""`genderlens weat` and `genderlens degender`."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from genderlens.cli import common
from genderlens.spec import weat as spec
from genderlens.spec.weat import Testing, Weat

LISTS, TESTING = "Word lists", "Testing"

Vectors = Annotated[
    Path, typer.Argument(help="word2vec text or binary, GloVe or fastText .vec; also compressed.")
]
Lists = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Your own tests: JSON, TOML, CSV or xlsx.", rich_help_panel=LISTS
    ),
]
Alternative = Annotated[
    spec.Alternative, typer.Option(help="What p counts as extreme.", rich_help_panel=TESTING)
]
Deviation = Annotated[
    spec.Deviation,
    typer.Option(
        help="Of the effect size: Caliskan's (sample), or McCurdy's and WEFE's (population).",
        rich_help_panel=TESTING,
    ),
]
Draws = Annotated[
    int, typer.Option(help="Partitions to draw if p cannot be exact.", rich_help_panel=TESTING)
]
MinWords = Annotated[
    int, typer.Option(help="A list must keep this many words, or half.", rich_help_panel=TESTING)
]


def _list(text: str) -> Any:
    return typer.Option(metavar="W,W", help=text, rich_help_panel=LISTS)


def weat(
    vectors: Vectors,
    test: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="career-family, grammatical-gender, caliskan-1 to caliskan-10, or one in --lists.",
            rich_help_panel=LISTS,
        ),
    ] = None,
    x: Annotated[str | None, _list("Targets: words, a file of them, or a list in --lists.")] = None,
    y: Annotated[str | None, _list("The other targets.")] = None,
    a: Annotated[str | None, _list("Attributes expected near X.")] = None,
    b: Annotated[str | None, _list("Attributes expected near Y.")] = None,
    lists: Lists = None,
    language: Annotated[str, typer.Option(help="Of the vectors.")] = Weat.language,
    degender: Annotated[
        bool, typer.Option("--degender", help="First remove grammatical gender from the vectors.")
    ] = False,
    alternative: Alternative = Testing.alternative,
    deviation: Deviation = Testing.deviation,
    draws: Draws = Testing.draws,
    min_words: MinWords = Testing.min_words,
    seed: common.Seed = Testing.seed,
    as_json: common.Json = False,
) -> None:
    """Run the Word Embedding Association Test on a file of vectors."""
    options: dict[str, Any] = dict(locals())
    del options["as_json"]
    options |= {name: Path(options[name]) for name in "xyab" if _names_file(options[name])}

    from genderlens.api.weat import run_weat

    result = run_weat(**options)
    typer.echo(json.dumps(dataclasses.asdict(result)) if as_json else str(result))


def degender(
    vectors: Vectors,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file: binary if .bin, or text.")],
    language: Annotated[str, typer.Option(help="Of the vectors.")],
) -> None:
    """Remove the direction of grammatical gender from finished vectors."""
    from genderlens.api import weat

    typer.echo(f"Wrote {weat.degender(vectors, out, language=language):,} vectors to {out}.")


def _names_file(value: str | None) -> bool:
    """A bare word stays a word, even where a file has its name."""
    if value is None or "," in value:
        return False
    return value.lower().endswith((".txt", ".csv", ".tsv")) or (
        bool({".", "/"} & set(value)) and os.path.isfile(value)  # noqa: PTH113 (never raises)
    )
