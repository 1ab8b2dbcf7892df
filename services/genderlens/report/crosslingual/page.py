"""Puts the documents of a cross-lingual study together."""

from genderlens.report.crosslingual import exhibits
from genderlens.report.crosslingual.findings import findings
from genderlens.report.crosslingual.study import Study
from genderlens.report.rendering import Documents, documents


def write(study: Study) -> Documents:
    return documents(
        "crosslingual",
        findings(study),
        exhibits.figures(study),
        exhibits.tables(study),
        study=study,
        shifts=exhibits.shift_names(study),
    )
