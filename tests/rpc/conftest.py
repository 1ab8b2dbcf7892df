from types import SimpleNamespace

import pytest

import genderlens
from genderlens import app, synthetic
from genderlens.runtime.settings import Settings
from scripts.caller import Caller

COLUMNS = {"text": "review", "subject": "guide"}


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture(scope="package")
def rpc(store):
    with (
        app.serving("all", Settings(port=0, metrics_port=0, data_dir=store)) as server,
        Caller(lambda _: f"127.0.0.1:{server.port}") as caller,
    ):
        yield caller


@pytest.fixture(scope="package")
def reviews():
    return synthetic.corpus(subjects=60, reviews=10)


@pytest.fixture(scope="package")
def study(reviews, tmp_path_factory):
    """What the Python function finds."""
    return genderlens.discover(reviews, tmp_path_factory.mktemp("out"), **COLUMNS, control="region")


@pytest.fixture(scope="package")
def chain(rpc, reviews):
    """The same study, each service's artifacts fed to the next."""
    source = rpc.upload("reviews.csv", reviews.write_csv().encode())
    ingested = rpc.IngestDocuments(sources=[source], **COLUMNS)
    labelled = rpc.LabelSubjects(corpus=ingested.corpus)
    scored = rpc.ScoreTerms(corpus=labelled.corpus, control="region")
    model = rpc.Train(corpus=ingested.corpus).model
    clustered = rpc.FindClusters(words=scored.words, model=model)
    named = rpc.LabelClusters(tables=clustered.tables)
    return SimpleNamespace(
        source=source,
        ingested=ingested,
        labelled=labelled,
        scored=scored,
        model=model,
        clustered=clustered,
        named=named,
    )
