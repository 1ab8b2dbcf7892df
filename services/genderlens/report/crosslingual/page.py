"""Puts the documents of a cross-lingual study together."""

from genderlens.report.crosslingual import exhibits
from genderlens.report.crosslingual.findings import findings
from genderlens.report.crosslingual.study import Study
from genderlens.report.rendering import Documents, documents


def write(study: Study) -> Documents:
    facts = study.summary["languages"]
    return documents(
        "crosslingual",
        findings(study),
        exhibits.figures(study),
        exhibits.tables(study),
        study=study,
        notes=[f"{name}: {n}" for code, name in study.names.items() for n in facts[code]["notes"]],
        shifts=exhibits.shift_names(study),
    )
