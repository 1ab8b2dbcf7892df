"""Options and displays that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from genderlens.spec.stages import STAGES

if TYPE_CHECKING:
    from genderlens.runtime.embedded import Watcher
    from genderlens.runtime.plan import Progress

RUNNING, TRAINING = "Running", "Embeddings"

Out = Annotated[Path, typer.Option(metavar="DIR", help="Folder for the results.")]
Seed = Annotated[
    int, typer.Option(help="The same seed gives the same tables.", rich_help_panel=RUNNING)
]
Server = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="Run on these services.", rich_help_panel=RUNNING),
]
Workers = Annotated[
    int | None,
    typer.Option(help="Tasks at once.", show_default="all cores", rich_help_panel=RUNNING),
]
Trainer = Annotated[
    Literal["fast", "gensim"], typer.Option(help="word2vec code.", rich_help_panel=TRAINING)
]
SkipGram = Annotated[
    bool, typer.Option("--skip-gram", help="In place of CBOW.", rich_help_panel=TRAINING)
]
HierarchicalSoftmax = Annotated[
    bool,
    typer.Option(
        "--hierarchical-softmax", help="In place of negative sampling.", rich_help_panel=TRAINING
    ),
]
Dimensions = Annotated[int, typer.Option(help="Length of a vector.", rich_help_panel=TRAINING)]
Epochs = Annotated[int, typer.Option(help="Passes over the corpus.", rich_help_panel=TRAINING)]
MinCount = Annotated[int, typer.Option(help="Leave out words seen fewer times than this.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def progress() -> Iterator["Watcher"]:
    """A bar per stage, on standard error when that is a terminal."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.SpinnerColumn(finished_text="✓"),
        "{task.description}",
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    rows: dict[str, bars.TaskID] = {}

    def watch(stages: list["Progress"]) -> None:
        for stage in stages:
            if stage.stage not in rows:
                rows[stage.stage] = display.add_task(STAGES[stage.stage].title)
            display.update(rows[stage.stage], completed=stage.done, total=stage.total)

    with display:
        yield watch
