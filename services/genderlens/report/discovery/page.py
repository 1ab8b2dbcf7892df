"""Puts the documents of a discovery study together."""

from genderlens.report import verdicts
from genderlens.report.discovery import exhibits
from genderlens.report.discovery.findings import STABLE, findings
from genderlens.report.discovery.payload import payload
from genderlens.report.discovery.study import PARTS, Study, word
from genderlens.report.rendering import Documents, documents


def write(study: Study) -> Documents:
    return documents(
        "discovery",
        findings(study),
        exhibits.figures(study),
        exhibits.tables(study),
        study=study,
        payload=payload(study),
        word=word,
        weat_outcome=verdicts.outcome,
        parts_of_speech=PARTS,
        stable=STABLE,
        top=exhibits.TOP,
    )
