"""Have people judge a study's clusters and labels, as the paper does."""

import codecs
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from genderlens import files
from genderlens.api.study import PathArg
from genderlens.errors import InputError
from genderlens.evaluation.answers import read_votes
from genderlens.evaluation.scores import Scores, score
from genderlens.evaluation.sheets import INSTRUCTIONS, KEY, Sheets, draw_sheets
from genderlens.spec.base import parse
from genderlens.spec.evaluation import Evaluation
from genderlens.tables.csv import column_types, from_csv, read_published, to_csv

_SPREADSHEETS = {".csv", ".tsv", ".xlsx"}


def make_sheets(
    study: PathArg,
    out: PathArg,
    *,
    questions: int = Evaluation.questions,
    labelled: int = Evaluation.labelled,
    seed: int = Evaluation.seed,
) -> Sheets:
    """Write `out/sheets/`, to hand out, and `out/key.csv`, to keep.

    `study` is the output folder of `discover`. Every cluster gets `questions` intrusion
    questions, and the labels of the best `labelled` clusters that have any are tested.
    """
    spec = parse(Evaluation, {"questions": questions, "labelled": labelled, "seed": seed})
    try:
        clusters, words = (read_published(Path(study), f"{t}.csv") for t in ("clusters", "words"))
        sheets = draw_sheets(clusters, words["lemma"].to_list(), spec)
    except (FileNotFoundError, NotADirectoryError, KeyError, pl.exceptions.PolarsError):
        raise InputError(
            f"{study} is not a finished study. Give the --out folder of `genderlens discover`, "
            "with summary.json, words.csv and clusters.csv as it wrote them."
        ) from None
    contents = {
        "key.csv": to_csv(sheets.key),
        "sheets/instructions.txt": INSTRUCTIONS.encode(),
        "sheets/intrusion.csv": _for_excel(sheets.intrusion),
        "sheets/labels.csv": _for_excel(sheets.labels),
    }
    _write_new(Path(out), contents)
    return sheets


def score_sheets(
    key: PathArg, sheets: PathArg | Sequence[PathArg], *, out: PathArg | None = None
) -> Scores:
    """The paper's Tables 4 and 9 for filled sheets, or folders of them.

    `key` is the folder that `make_sheets` wrote, or its key.csv. With `out`, the tables are also
    written there as CSV.
    """
    questions = _read_key(Path(key))
    filled = {}
    for path in _list_sheets([sheets] if isinstance(sheets, str | PathLike) else sheets):
        with path.open("rb") as file:
            filled[str(path)] = files.read_table(file, path.name, ("item", "answer"))
    scores = score(questions, read_votes(questions, filled))
    if out is not None:
        Path(out).mkdir(parents=True, exist_ok=True)
        for name, table in scores.tables().items():
            (Path(out) / f"scores_{name}.csv").write_bytes(to_csv(table))
    return scores


def _for_excel(sheet: pl.DataFrame) -> bytes:
    """Excel garbles accents in UTF-8 that has no byte order mark."""
    content = to_csv(sheet)
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _write_new(folder: Path, contents: Mapping[str, bytes]) -> None:
    """A sheet may have been filled where it lies, and another key's sheets may be out."""
    for name, content in contents.items():
        if (path := folder / name).exists() and path.read_bytes() != content:
            raise InputError(
                f"{path} exists with other content, and replacing it could lose people's "
                "answers. Choose another --out."
            )
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _read_key(path: Path) -> pl.DataFrame:
    file = path / "key.csv" if path.is_dir() else path
    problem = InputError(
        f"{file} is not a key as `genderlens evaluate make` wrote it. Give that command's --out "
        "folder first, then the filled sheets."
    )
    empty = pl.DataFrame(schema=KEY)
    if not file.is_file() or not file.read_bytes().startswith(to_csv(empty).rstrip()):
        raise problem
    try:
        return from_csv(file, column_types(empty))
    except pl.exceptions.PolarsError:
        raise problem from None


def _list_sheets(given: Sequence[PathArg]) -> list[Path]:
    """Each file once, without our own tables and spreadsheets' lock files in folders."""
    found: dict[Path, Path] = {}
    for path in map(Path, given):
        if not path.exists():
            raise InputError(f"There is no file or folder {str(path)!r:.200}. Check the path.")
        inside = (
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in _SPREADSHEETS
            and not file.name.startswith((".", "~$", "key.csv", "scores_"))
        )
        found |= {file.resolve(): file for file in (inside if path.is_dir() else [path])}
    return list(found.values())
