"""The stages: which service runs each, and its version.

Raise a stage's version whenever its output changes for the same input, or stores will go on
serving results of the old code.
"""

from typing import NamedTuple


class Stage(NamedTuple):
    service: str
    version: int
    title: str


STAGES = {
    "ingest": Stage("ingestion", 1, "Reading documents"),
    "ingest_corpus": Stage("ingestion", 1, "Reading corpora"),
    "annotate": Stage("ingestion", 1, "Annotating"),
    "look_up": Stage("gender", 1, "Looking up tags"),
    "assign": Stage("gender", 1, "Labeling subjects"),
    "embed": Stage("embedding", 1, "Training embeddings"),
    "associate": Stage("association", 1, "Testing terms"),
    "cluster": Stage("clustering", 1, "Clustering"),
    "label": Stage("labeling", 1, "Naming clusters"),
    "weat": Stage("weat", 1, "Running WEAT"),
    "summarize": Stage("weat", 1, "Summarizing runs"),
    "excerpt": Stage("coordinator", 1, "Choosing examples"),
    "report_discovery": Stage("coordinator", 1, "Writing the report"),
    "report_crosslingual": Stage("coordinator", 1, "Writing the report"),
}
