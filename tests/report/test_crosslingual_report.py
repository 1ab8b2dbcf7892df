from xml.etree import ElementTree

import polars as pl
import pytest

from genderlens.report.crosslingual import page
from genderlens.report.crosslingual.study import Study


def test_a_planted_grammatical_effect_holds_until_it_is_lemmatized(comparison):
    findings = comparison.summary["findings"]
    assert findings[0].startswith("Held: Where nouns have gender")
    assert findings[1].startswith("Held: Lemmatizing removes")
    assert "Held: Where nouns have gender" in comparison._repr_html_()


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("noise", "Did not hold"), ("reversed", "Did not hold"), ("unchecked", "Not judged")],
)
def test_a_large_effect_size_alone_does_not_hold(comparison, verdict, expected):
    weat = comparison.weat.with_columns(verdict=pl.lit(verdict))
    findings = page.write(Study(comparison.summary, comparison.tables | {"weat": weat})).findings
    assert findings[0].startswith(f"{expected}: Where nouns have gender")
    assert not any(finding.startswith("Held") for finding in findings)


def test_the_figures_show_every_result_and_word(comparison):
    def titles(name):
        tree = ElementTree.parse(comparison.folder / "figures" / name)
        return [title.text for title in tree.iterfind(".//{*}title")]

    raw = comparison.weat.row(0, named=True)
    assert f"German, Raw text: {raw['statistic']:.2f}" in titles("figure1.svg")
    shown = {title.split(",")[0] for title in titles("shifts-grammatical-gender.svg")[1:]}
    assert shown == set(comparison.tables["weat_shifts"].filter(test="grammatical-gender")["word"])


def test_tests_that_did_not_run_are_named_even_if_none_did(comparison):
    empty = {name: table.clear() for name, table in comparison.tables.items()}
    text = page.write(Study(comparison.summary, empty)).files["report.html"]
    assert "career-family, raw German" in text


def test_a_users_test_name_does_not_become_a_path(comparison):
    name = pl.lit("../<b>mine")
    tables = {key: table.with_columns(test=name) for key, table in comparison.tables.items()}
    files = page.write(Study(comparison.summary, tables)).files
    assert "figures/shifts-1.svg" in files
    assert "<b>mine" not in files["report.html"]
