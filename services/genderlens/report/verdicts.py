"""The outcome of one association test (WEAT), in words."""

from typing import Any

from genderlens.report.wording import decimal, probability

_VERDICTS = {
    "holds": "the association holds",
    "weak": "the association is weak: above that of random words, but not significant",
    "noise": "the association is noise: random words of the same frequencies do as well",
    "reversed": "the association runs the other way",
    "unchecked": "the vocabulary is too small to check the result against random words",
}


def outcome(row: dict[str, Any]) -> str:
    return f"{_VERDICTS[row['verdict']]} ({figures(row)})"


def figures(row: dict[str, Any]) -> str:
    statistic, effect = decimal(row["statistic"]), decimal(row["effect_size"])
    return f"statistic {statistic}, effect size {effect}, p {probability(row['p_value'])}"
