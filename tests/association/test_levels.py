import polars as pl
import pytest

from genderlens.association.levels import levels
from genderlens.errors import InputError


def named(values, ranges=4):
    found = levels(pl.DataFrame({"meta.Field": values}), " field", "--by", ranges=ranges)
    return [found.names[code] for code in found.codes]


def test_padding_and_case_do_not_split_a_level():
    assert named(["  Art", "art ", "Law", "", None]) == ["Art", "Art", "Law", *["(missing)"] * 2]


def test_spellings_of_a_number_are_one_level_in_numeric_order():
    values = ["10", "9.0", "9", "2,5", "2.5"]
    assert named(values) == ["10", "9", "9", "2.5", "2.5"]
    assert levels(pl.DataFrame({"meta.n": values}), "n", "--by", ranges=4).names == [
        "2.5",
        "9",
        "10",
    ]


def test_measurements_become_ranges_and_years_do_not():
    assert named([str(i / 10) for i in range(20)], 2) == ["0 to 0.9"] * 10 + ["1 to 1.9"] * 10
    years = [str(year) for year in range(1999, 2019)]
    assert named(years) == years


@pytest.mark.parametrize("form", ["{y}-03-{d:02} 10:00", "{d}/3/{y}", "March {d}, {y}"])
def test_dates_count_by_year(form):
    dates = [form.format(y=y, d=d) for y in (2017, 2018) for d in range(1, 11)]
    assert named(dates) == ["2017"] * 10 + ["2018"] * 10


def test_a_wrong_column_lists_the_right_ones():
    with pytest.raises(InputError, match="columns are 'Field'"):
        levels(pl.DataFrame({"meta.Field": ["a"]}), "feld", "--by", ranges=4)
