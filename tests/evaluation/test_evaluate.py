import json
import random

import polars as pl
import pytest
from typer.testing import CliRunner

from genderlens.api.evaluation import make_sheets, score_sheets
from genderlens.cli import app
from genderlens.errors import InputError
from genderlens.evaluation.sheets import WORD_COLUMNS
from genderlens.tables.csv import column_types, to_csv


def publish(folder, clusters=12, prefix="w"):
    """A study whose cluster 3 has the words w3x0 to w3x14. Cluster 2 has no labels."""
    rows = [
        {
            "cluster": c,
            "rank": c,
            "labels": [] if c == 2 else [f"kind {c}{letter}" for letter in "abcde"],
            "centroid": f"{prefix}{c}x0",
            "words": [f"{prefix}{c}x{i}" for i in range(15)],
        }
        for c in range(1, 13)
    ]
    tables = {
        "clusters.csv": pl.DataFrame(rows).head(clusters),
        "words.csv": pl.DataFrame({"lemma": [word for row in rows for word in row["words"]]}),
    }
    folder.mkdir()
    for name, table in tables.items():
        (folder / name).write_bytes(to_csv(table))
    types = {name: column_types(table) for name, table in tables.items()}
    (folder / "summary.json").write_text(json.dumps({"tables": types}))
    return folder


@pytest.fixture
def study(tmp_path):
    return publish(tmp_path / "study")


@pytest.fixture
def made(study, tmp_path):
    return make_sheets(study, tmp_path / "eval")


def fill(made, answer):
    """Both sheets, answered by a function of the key's row."""
    answers = {row["item"]: answer(row) for row in made.key.iter_rows(named=True)}
    return [
        sheet.with_columns(answer=pl.Series([answers[i] for i in sheet["item"]], dtype=pl.String))
        for sheet in (made.intrusion, made.labels)
    ]


def right(row):
    return row["word"] if row["task"] == "intrusion" else "yes" if row["in_cluster"] else "no"


def scored(tmp_path, *sheets):
    paths = [tmp_path / f"filled{i}.csv" for i in range(len(sheets))]
    for path, sheet in zip(paths, sheets, strict=True):
        path.write_bytes(to_csv(sheet))
    return score_sheets(tmp_path / "eval", paths)


def test_the_sheets_have_the_papers_design(made):
    assert len(made.intrusion) == 12
    for row in made.key.filter(task="intrusion").iter_rows(named=True):
        words = {row[column] for column in WORD_COLUMNS}
        assert len(words) == 5
        assert [w for w in words if not w.startswith(f"w{row['cluster']}x")] == [row["word"]]
    asked = made.key.filter(task="labels")
    assert set(asked["cluster"]) == {1, *range(3, 12)}
    sizes = asked.group_by("cluster", "label_type").agg(pl.len(), pl.sum("in_cluster"))
    assert sizes.select("len", "in_cluster").rows() == [(13, 10)] * 50
    own = pl.col("word").str.starts_with(pl.format("w{}x", "cluster"))
    assert asked.filter(
        (own != pl.col("in_cluster")) | (pl.col("word") == pl.col("label"))
    ).is_empty()


def test_the_sheets_are_blind_and_shuffled(study, tmp_path):
    made = make_sheets(study, tmp_path / "eval", questions=20)
    assert made.intrusion.columns == ["item", *WORD_COLUMNS, "answer"]
    assert made.labels.columns == ["item", "word", "concept", "answer"]
    handed_out = {path.name for path in (tmp_path / "eval/sheets").iterdir()}
    assert handed_out == {"instructions.txt", "intrusion.csv", "labels.csv"}
    intrusions = made.key.filter(task="intrusion")
    assert all(30 < (intrusions[c] == intrusions["word"]).sum() < 70 for c in WORD_COLUMNS)
    for _, rows in made.key.group_by("task"):
        assert abs(rows.with_row_index().select(pl.corr("index", "cluster")).item()) < 0.2


def test_the_same_seed_repeats_and_nothing_else_overwrites(study, made, tmp_path):
    assert make_sheets(study, tmp_path / "eval").key.equals(made.key)
    with pytest.raises(InputError, match="another --out"):
        make_sheets(study, tmp_path / "eval", seed=1)
    (tmp_path / "eval/sheets/labels.csv").write_bytes(to_csv(fill(made, right)[1]))
    with pytest.raises(InputError, match=r"labels\.csv exists"):
        make_sheets(study, tmp_path / "eval")


def test_right_answers(made, tmp_path):
    scores = scored(tmp_path, *fill(made, right) * 3)
    assert scores.intrusion.drop("p", "p_binomial").rows() == [
        ("top 8", 8, 24, 1, 1),
        ("overall", 12, 36, 1, 1),
    ]
    assert scores.intrusion["p"].to_list() == pytest.approx([0.2**8, 0.2**12], rel=1e-6, abs=0)
    assert scores.labels.drop("label_type", "p").rows() == [(130, 390, 1, 0, 1, 1)] * 5
    assert scores.labels["p"].max() < 1e-9


def test_random_answers_score_a_fifth(study, tmp_path):
    made = make_sheets(study, tmp_path / "eval", questions=50)
    draw = random.Random(0)

    def guess(row):
        return draw.choice("12345" if row["task"] == "intrusion" else "yn")

    scores = scored(tmp_path, *(sheet for _ in range(5) for sheet in fill(made, guess)))
    assert scores.intrusion["precision"].to_list() == pytest.approx([0.2, 0.2], abs=0.02)
    assert scores.labels["difference"].abs().max() < 0.15
    for table in scores.intrusion, scores.labels:
        assert table["kappa"].abs().max() < 0.08
        assert table["p"].min() > 0.01


def test_a_label_that_beats_the_centroid(made, tmp_path):
    sheets = fill(made, lambda row: "yes" if row["label_type"] == "centroid" else right(row))
    scores = scored(tmp_path, sheets[1])
    assert scores.intrusion.is_empty()
    assert scores.labels["out_of_cluster"].to_list() == [1, 0, 0, 0, 0]
    row = scores.comparisons.row(0, named=True)
    assert row.pop("p_out_of_cluster") < 1e-4
    assert list(row.values()) == ["label 1", "centroid", 0, 1, -1]
    assert "kappa needs two people" in scores.notes[1]


def test_skipped_questions_count_neither_way(made, tmp_path):
    some = fill(made, lambda row: right(row) if row["rank"] == 1 else None)
    scores = scored(tmp_path, *some, *fill(made, right))
    assert scores.intrusion.select("answers", "precision").rows() == [(9, 1), (13, 1)]
    assert "2 people; 11 empty" in scores.notes[0]


def test_sheets_as_spreadsheets_save_them(tmp_path):
    made = make_sheets(publish(tmp_path / "study", prefix="=é"), tmp_path / "eval")
    handed_out = (tmp_path / "eval/sheets/intrusion.csv").read_text(encoding="utf-8")
    assert handed_out.startswith("\ufeff")
    assert ",=" not in handed_out
    clean = scored(tmp_path, *fill(made, right) * 3)

    def number(row):
        if row["task"] == "labels":
            return str(int(row["in_cluster"]))
        return str([row[column] for column in WORD_COLUMNS].index(row["word"]) + 1)

    folder = tmp_path / "returned"
    folder.mkdir()
    (folder / "~$ann0.xlsx").write_bytes(b"lock")
    for i, sheet in enumerate(fill(made, number)):
        sheet.cast({"answer": pl.Float64}).reverse().write_excel(folder / f"ann{i}.xlsx")
    for i, sheet in enumerate(fill(made, lambda row: f" {right(row).upper()} ")):
        text = sheet.rename(str.title).write_csv(separator=";", line_terminator="\r\n")
        (folder / f"bo{i}.csv").write_bytes(f"{text};;;\r\n".encode("cp1252"))
    both = pl.concat(sheet.select("item", "answer") for sheet in fill(made, right))
    both = both.with_columns(pl.col("answer").replace({"yes": "Y", "no": "FALSE"}), comment=1)
    (folder / "cy.tsv").write_bytes(both.write_csv(separator="\t").encode("utf-16"))

    messy = score_sheets(tmp_path / "eval/key.csv", [folder, folder / "cy.tsv"])
    for name, table in clean.tables().items():
        assert messy.tables()[name].equals(table)


def test_a_column_per_person(made, tmp_path):
    sheet = fill(made, right)[0]
    together = scored(tmp_path, sheet.with_columns(answer_bo=pl.lit("2")))
    apart = scored(tmp_path, sheet, sheet.with_columns(answer=pl.lit("2")))
    assert together.intrusion.equals(apart.intrusion)


def test_bad_sheets_get_a_message(study, made, tmp_path):
    intrusion, labels = fill(made, right)
    other = fill(make_sheets(study, tmp_path / "other", seed=1), right)[0]
    cases = {
        "not in the key": other,
        "one of its words": intrusion.with_columns(answer=pl.lit("6")),
        "'maybe'. Write yes or no": labels.with_columns(answer=pl.lit("maybe")),
        "in two ways": pl.concat([labels, labels.with_columns(answer=pl.lit("no"))]),
        "needs the columns": labels.drop("item"),
        "no answers": made.labels,
    }
    for message, sheet in cases.items():
        with pytest.raises(InputError, match=message):
            scored(tmp_path, sheet)
    with pytest.raises(InputError, match="not a key"):
        score_sheets(tmp_path / "filled0.csv", tmp_path / "filled0.csv")


def test_studies_that_cannot_be_evaluated(tmp_path):
    with pytest.raises(InputError, match="not a finished study"):
        make_sheets(tmp_path, tmp_path / "eval")
    with pytest.raises(InputError, match="nothing to evaluate"):
        make_sheets(publish(tmp_path / "study", clusters=0), tmp_path / "eval")


def test_command_line(study, made, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
        return result.stdout

    folder = tmp_path / "eval"
    assert "12 intrusion and 650 label questions" in run("make", study, "--out", folder)
    for name, sheet in zip(("intrusion", "labels"), fill(made, right), strict=True):
        sheet.write_csv(folder / f"sheets/{name}.csv")
    shown = run("score", folder, folder, "--out", folder)
    assert "Table 4" in shown
    assert "…" not in shown
    assert pl.read_csv(folder / "scores_labels.csv")["difference"].to_list() == [1] * 5
    assert json.loads(run("score", folder, folder, "--json"))["intrusion"][0]["precision"] == 1
