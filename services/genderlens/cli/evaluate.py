"""`genderlens evaluate make` and `genderlens evaluate score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from genderlens.cli.common import Json, Out, Seed
from genderlens.spec.evaluation import CHOICES, Evaluation

app = typer.Typer(no_args_is_help=True, help="Have people judge a study's clusters and labels.")

_TITLES = {
    "intrusion": f"Word intrusion (the paper's Table 4; chance is {1 / CHOICES:.2f})",
    "labels": "Share of words that fall under a label (the paper's Table 9)",
    "comparisons": "One label type's share minus another's",
}
_HEADINGS = {
    "in_cluster": "in",
    "out_of_cluster": "out",
    "p_in_cluster": "p (in)",
    "p_out_of_cluster": "p (out)",
}


@app.command()
def make(
    study: Annotated[Path, typer.Argument(metavar="STUDY", help="Output folder of `discover`.")],
    out: Out,
    questions: Annotated[
        int, typer.Option(help="Intrusion questions per cluster.")
    ] = Evaluation.questions,
    labelled: Annotated[
        int, typer.Option(help="Test the labels of this many clusters, best first.")
    ] = Evaluation.labelled,
    seed: Seed = Evaluation.seed,
) -> None:
    """Write two blind, shuffled question sheets, and their key apart."""
    from genderlens.api.evaluation import make_sheets

    sheets = make_sheets(study, out, questions=questions, labelled=labelled, seed=seed)
    typer.echo(
        f"Wrote {len(sheets.intrusion):,} intrusion and {len(sheets.labels):,} label questions.\n"
        f"Give each person a copy of {out / 'sheets'} and keep {out / 'key.csv'} to yourself.\n"
        f"Then: genderlens evaluate score {out} FILLED..."
    )


@app.command()
def score(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="Output folder of `make`.")],
    sheets: Annotated[
        list[Path], typer.Argument(metavar="FILLED...", help="CSV or xlsx, or folders of them.")
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write CSV here.")] = None,
    as_json: Json = False,
) -> None:
    """Score filled sheets: precision, label rates, Fleiss' kappa and significance."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from genderlens.api.evaluation import score_sheets

    scores = score_sheets(key, sheets, out=out)
    if as_json:
        tables = {name: table.to_dicts() for name, table in scores.tables().items()}
        typer.echo(json.dumps({**tables, "notes": scores.notes}))
        return
    for name, table in scores.tables().items():
        if len(table):
            headings = [_HEADINGS.get(c, c.replace("_", " ")) for c in table.columns]
            shown = Table(*headings, box=box.SIMPLE_HEAD, collapse_padding=True)
            for row in table.iter_rows(named=True):
                shown.add_row(*(_cell(*item) for item in row.items()))
            Console().print(_TITLES[name], shown, highlight=False)
    typer.echo("\n".join(scores.notes))


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if column.split("_")[0] == "p" else f"{value:z.3f}"
    return "-" if value is None else str(value)
