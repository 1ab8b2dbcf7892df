"""The outcome of one association test (WEAT), in words."""

from typing import Any

from genderlens.report.wording import decimal, probability

_VERDICTS = {
    "holds": "the association holds",
    "weak": "the association beats random words but is not significant",
    "noise": "the association is noise, no more than random words give",
    "reversed": "the association runs the other way",
    "unchecked": "the vocabulary is too small to check the result against random words",
}


def outcome(row: dict[str, Any]) -> str:
    return f"{_VERDICTS[row['verdict']]} ({figures(row)})"


def figures(row: dict[str, Any]) -> str:
    statistic, effect = decimal(row["statistic"]), decimal(row["effect_size"])
    p = f"p = {probability(row['p_value'])}".replace("= <", "<")
    return f"statistic {statistic}, effect size {effect}, {p}"
