import csv
import re
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from genderlens.api.discovery import discover
from genderlens.report.charts import ticks
from genderlens.report.discovery import page
from genderlens.report.discovery.study import Study
from genderlens.report.latex import escape
from genderlens.tables.discovery import CLUSTERS, MEMBERS, SLICES, WORDS

COLUMNS = {"text": "review", "subject": "guide"}


def read(study, name="report.html"):
    return (study.folder / name).read_text(encoding="utf-8")


def test_the_findings_give_the_figures_of_the_tables(study):
    words, findings = study.words, study.summary["findings"]
    found = words.filter("significant")
    gone = words.filter("significant_uncontrolled", ~pl.col("significant"))
    before = words["significant_uncontrolled"].sum()
    assert findings[0].startswith(f"{len(found)} of {len(words)} terms differ")
    assert findings[1].startswith(
        f"{len(found.filter(gender='female'))} terms are used more about f"
    )
    assert any(f"held fixed, {len(gone)} of {before} significant terms drop" in f for f in findings)
    assert "The result survives a placebo." in read(study)
    assert "This corpus is synthetic" in read(study)


def test_the_methods_have_this_runs_parameters(study):
    methods = read(study, "methods.txt").split("\n")[0]
    for fact in ("48 female and 72 male", "999 permutations", "for “region”", "slices of “season”"):
        assert fact in methods


def test_the_papers_method_gives_the_verdicts(reviews, tmp_path, data_of):
    study = discover(reviews, tmp_path, method="paper", control="region", placebos=0, **COLUMNS)
    terms = data_of(read(study))["terms"]
    assert terms["found"] == terms["significant_paper"] != terms["significant"]
    assert study.summary["findings"][0].startswith(f"{sum(terms['found'])} of")
    assert "beta-binomial" in read(study, "methods.txt")
    assert "This corpus is synthetic" not in read(study)


def test_nothing_significant_is_said_plainly(reviews, tmp_path):
    same = pl.DataFrame({"guide": range(12), "gender": ["f", "m"] * 6}).join(
        reviews.select("review").head(5), how="cross"
    )
    study = discover(same, tmp_path, **COLUMNS)
    assert study.summary["findings"][0].startswith("No term differs significantly")
    assert "There are no themes" in read(study)


def test_without_excerpts_the_page_has_no_text_and_no_names(reviews, tmp_path, data_of):
    named = reviews.with_columns(guide="Quillfeather" + pl.col("guide").str.tail(3))
    rare = pl.when(pl.int_range(pl.len()) < 3).then("guide").otherwise("season")
    table = named.with_columns(season=rare).write_csv()
    (tmp_path / "Quillfeather.csv").write_text(table + "a,b,c,d,e,f,g\n", encoding="utf-8")
    options = COLUMNS | {
        "by": "season",
        "inputs": tmp_path / "Quillfeather.csv",
        "out": tmp_path / "o",
    }
    assert "Quillfeather" in read(discover(**options))
    study = discover(excerpts=False, **options)
    assert "quillfeather" not in (read(study) + study._repr_html_()).lower()
    assert "from its nest" not in read(study)
    assert not data_of(read(study))["excerpts"]["parts"]


def test_without_excerpts_names_that_pass_for_words_are_left_out(reviews, tmp_path):
    number = pl.col("guide").str.tail(3).cast(int)
    named = reviews.with_columns(
        guide=pl.when(number == 1).then(pl.lit("Ann Thimble")).otherwise("guide"),
        review=pl.col("review")
        + pl.when(number == 1).then(pl.lit(" We liked the quibbler. " * 9)).otherwise(pl.lit(""))
        + pl.when(number < 6).then(pl.lit(" We liked the thimble.")).otherwise(pl.lit("")),
    )
    options = COLUMNS | {"inputs": named, "out": tmp_path, "method": "paper"}
    page = read(discover(**options))
    private = discover(excerpts=False, **options)
    for name in ("thimble", "quibbler"):
        assert name in page
        assert name not in read(private) + private._repr_html_() + read(private, "tables/words.tex")


def test_users_text_stays_text_in_every_file(awkward):
    for text in (read(awkward), awkward._repr_html_()):
        assert "<script>alert" not in text
        assert "<i>50%" not in text
        assert "<i>$when" not in text
    for name in ("subjects.csv", "slices.csv", "clusters.csv", "words.csv"):
        cells = [cell for row in csv.reader(read(awkward, name).splitlines()) for cell in row]
        assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]
    assert awkward.subjects["subject"][0].startswith("=</script>")
    labels = ElementTree.fromstring(read(awkward, "figures/themes.svg")).itertext()
    assert "@a_b & <i>50%" in list(labels)
    assert r"@a\_b \& \textless{}i\textgreater{}50\%" in read(awkward, "tables/corpus.tex")


def test_latex_cannot_be_given_commands():
    assert escape("[\\input{x}]\n~") == r"{[}\textbackslash{}input\{x\}{]} \textasciitilde{}"


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((0, 0), [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ((-1e-16, 2e-16), [0, 0.2, 0.4, 0.6, 0.8, 1]),
        ((-0.3, 2.2), [-0.5, 0, 0.5, 1, 1.5, 2, 2.5]),
    ],
)
def test_ticks_are_round_and_span_the_values(span, expected):
    assert ticks(*span) == expected


def test_the_page_is_bounded_however_large_the_study(study, data_of):
    size, rng = 60_000, np.random.default_rng(0)
    number = pl.int_range(size, eager=True)
    values = {pl.Float64: rng.random(size) / 1e5, pl.Int64: 10**6 - number, pl.Boolean: True}
    words = pl.DataFrame({"lemma": "longishword" + number.cast(str)}).with_columns(
        **{name: values[dtype.base_type()] for name, dtype in WORDS.items() if dtype != pl.String},
        pos=pl.lit("NOUN"),
        gender=pl.lit("female"),
        gender_paper=pl.lit("female"),
    )
    members = words.head(8_000).with_columns(cluster=number[:8_000] // 2).select(*MEMBERS)
    clusters = members.group_by("cluster").agg(words="lemma", centroid=pl.first("lemma"))
    tables = {
        "words": words,
        "members": members,
        "clusters": clusters.with_columns(
            rank="cluster", labels=[], first=80, second=0, error=1.0, stability=1.0
        ).cast(CLUSTERS),
        "slices": words.with_columns(
            slice=pl.lit("summer"), ratio=1.234, ratio_elsewhere=1.0, p_difference=0.0, differs=True
        ).select(*SLICES),
        "excerpts": pl.DataFrame({"term": number % 14_000}).with_columns(
            group=0, subject=0, parts=["<é " * 40, "word", " é" * 50]
        ),
        "subjects": study.subjects,
        "weat": study.tables["weat"],
    }
    text = page.write(Study(study.summary, tables, excerpts=True)).files["report.html"]
    assert len(text.encode()) < 8_000_000
    assert set(map(int, re.findall(r'data-term="(\d+)"', text))) <= set(
        data_of(text)["terms"]["term"]
    )


def test_a_notebook_shows_the_findings_and_the_top_words(study):
    fragment = study._repr_html_()
    assert "terms differ between the groups" in fragment
    assert f"<td>{study.words['lemma'][0]}</td>" in fragment
