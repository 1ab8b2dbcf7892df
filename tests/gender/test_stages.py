import random

import polars as pl
import pytest

from genderlens.api.discovery import discover
from genderlens.app import stage_function
from genderlens.errors import UnavailableError
from genderlens.runtime.job import execute
from genderlens.runtime.store import Directory, Store
from genderlens.runtime.tasks import Task, within
from genderlens.spec.annotation import Annotation
from genderlens.spec.base import Params, Source
from genderlens.spec.reading import Reading


def assign(folder, name, content, **reading):
    """The subjects of a file, by the real stages."""
    store = Store(Directory(folder))

    def run(stage, params, inputs):
        task = Task(stage=stage, version=1, params=params.dump(), inputs=inputs)
        return execute(task, stage_function(stage), store).outputs

    digest = store.put(content)
    spec = Reading(sources=(Source(name=name, digest=digest),), **reading)
    corpus = run("ingest", spec, {digest: digest})
    tokens = {
        shard.replace("text", "tokens"): run("annotate", Annotation(), {"text": text})["tokens"]
        for shard, text in within("text", corpus).items()
    }
    outputs = run("assign", Params(), {"documents": corpus["documents"]} | tokens)
    return pl.read_parquet(store.get(outputs["subjects"]))


def test_pronouns_agree_with_the_biographies_records(data, tmp_path):
    path = data / "biographies/wikigender.jsonl.gz"
    subjects = assign(tmp_path, path.name, path.read_bytes(), text="text", subject="person")
    records = pl.read_ndjson(path)
    labelled = subjects.filter(source="pronouns").join(
        records, left_on="subject", right_on="person"
    )
    share = len(labelled) / len(records)
    agreement = (labelled["gender"] == labelled["recorded_gender"].str.to_lowercase()).mean()
    print(f"labelled {len(labelled)} of {len(records)} ({share:.2%}), agreement {agreement:.2%}")
    assert share >= 0.93
    assert agreement >= 0.98


@pytest.mark.parametrize("shard_characters", [1_000, 1_000_000])
def test_pronouns_survive_tokenizing_and_sharding(tmp_path, shard_characters):
    texts = {
        "a": "She’s the best. Shes fair and she'll help; s/he, (s)he or he/she.",
        "b": "It was a class with no pronouns.",
        "c": "HE'S late... hes lost in his notes(him!).",
    }
    rows = [(name, f"{text} Week {i}.") for i in range(20) for name, text in texts.items()]
    content = pl.DataFrame(rows, ["name", "text"], orient="row").write_csv().encode()
    subjects = assign(tmp_path, "a.csv", content, subject="name", shard_characters=shard_characters)
    assert subjects.drop("source").rows() == [
        ("a", "female", 20, 80, 20),
        ("b", "unknown", 20, 0, 0),
        ("c", "male", 20, 0, 80),
    ]


def test_a_study_of_tags_fails_in_an_outage_and_then_replays_offline(wiki, tmp_path):
    draw = random.Random(0)
    nouns = ["film", "song", "dress", "award", "house", "party", "book", "show"]
    articles = []
    for i in range(40):
        wiki.pages[f"Star {i}"] = f"{{{{Infobox person|born=1}}}} {['She', 'He'][i % 2]} acts."
        for day in range(3):
            text = "On day {} the {} was with the {} and a {}.".format(day, *draw.sample(nouns, 3))
            articles.append({"text": f"{text} It is story {i}.", "tags": f"Star {i}, Toronto"})
    news = pl.DataFrame(articles)

    wiki.faults = [(503, {}, b"")] * 7
    with pytest.raises(UnavailableError):
        discover(news, tmp_path / "a", tags="tags")
    online = discover(news, tmp_path / "a", tags="tags")
    assert online.subjects.select("subject", "gender", "documents").rows() == [
        (f"Star {i}", ["female", "male"][i % 2], 3) for i in range(40)
    ]

    wiki.requests.clear()
    cached = discover(news, tmp_path / "a", tags="tags", seed=1)
    table = tmp_path / "a/tags.csv"
    offline = discover(news, tmp_path / "b", tags="tags", tag_genders=table, wikipedia=False)
    assert not wiki.requests
    assert cached.subjects.equals(online.subjects)
    assert offline.words.equals(online.words)
