"""Studies from creation to deletion, on `serve all` and on the separate services."""

import io

import pytest

from genderlens.client import Client
from genderlens.errors import CorruptArtifactError, GenderlensError, InputError
from genderlens.runtime import worker
from genderlens.runtime.ledger import Ledger
from genderlens.runtime.names import STUDIES_TOPIC, UNDECODABLE_TOPIC, tasks_topic
from genderlens.runtime.store import blob_key
from genderlens.spec.stages import STAGES
from genderlens.v1.events_pb2 import TaskRequested
from genderlens.v1.study_pb2 import Study
from tests.services.faults import until
from tests.services.system import crosslingual, discovery, embedded, tables


def damage(system, digest):
    system.store.backend.write(blob_key(digest), io.BytesIO(b"noise"), 5)


def requested(system, study, stage):
    ledger = Ledger(system.store.backend)
    keys = system.store.backend.keys(f"work/{study}/tasks/")
    tasks = (ledger.task(study, key.rpartition("/")[2]) for key in keys)
    return [task for task in tasks if task.stage == stage]


@pytest.mark.parametrize("study", [discovery, crosslingual])
def test_a_study_gives_the_tables_of_embedded_mode(system, study):
    tokens, seen = system.metric("ingestion", "tokens_total"), []
    files = system.client.run(study(system.client), seen.append)
    assert tables(system.client, files) == embedded(study)
    assert all(stage.done == stage.total for stage in seen[-1])
    assert {stage.stage: stage.total for stage in seen[-1]}["annotate"] > 2
    assert system.metric("ingestion", "tokens_total") > tokens + 10_000


def test_a_repeated_request_id_returns_the_same_study(system):
    spec = discovery(system.client)
    first, again = (system.client.create(spec, "once").study_id for _ in range(2))
    assert [study.study_id for study in system.client.studies()] == [first] == [again]
    with pytest.raises(InputError, match="with other parameters"):
        system.client.create(discovery(system.client, seed=1), "once")


def test_bad_input_fails_the_study_at_once_with_its_message(system):
    with pytest.raises(InputError, match="no such violin"):
        system.client.run(discovery(system.client, text="no such violin"))
    assert len(system.faults.passes("start", "ingest")) == 1


def test_an_always_crashing_task_fails_its_study_and_no_other(system):
    action, reason = ("die", "exit code 7") if system.stack else ("raise", "ZeroDivisionError")
    system.faults.set("start", "ingest", action)
    doomed = system.start()
    other = system.client.run(crosslingual(system.client))  # needs the same service
    assert tables(system.client, other) == embedded(crosslingual)
    with pytest.raises(GenderlensError, match=f"ingest failed 3 times.*{reason}") as failure:
        system.client.wait(doomed)
    assert not isinstance(failure.value, InputError)
    assert len(system.faults.passes("start", "ingest")) == 3

    system.faults.clear("start", "ingest")
    system.assert_identical(system.start())  # the failure was the study's, not the task's


def test_an_undecodable_event_is_set_aside_and_counted(system):
    escaping = TaskRequested(study_id="../..", task_key="0" * 64).SerializeToString()
    before = system.bus.lag(UNDECODABLE_TOPIC)
    for service, topic in (("ingestion", tasks_topic("ingestion")), ("coordinator", STUDIES_TOPIC)):

        def counted(service=service, topic=topic):
            return system.metric(service, "undecodable_events_total", topic=topic)

        expected = counted() + 3
        system.bus.send(topic, [(b"a", b"\xff\xff noise"), (b"b", b""), (b"c", escaping)])
        until(lambda expected=expected: counted() == expected)
    assert system.bus.lag(UNDECODABLE_TOPIC) == before + 6
    system.assert_identical(system.start())


def test_a_damaged_artifact_is_rebuilt_and_never_served(system):
    system.faults.set("start", "cluster")
    study = system.start()
    system.faults.reached("start", "cluster")
    damage(system, requested(system, study, "cluster")[0].inputs["words"])
    system.faults.clear("start", "cluster")
    system.assert_identical(study)
    assert len(system.faults.passes("start", "associate")) >= 2

    digest = system.client.get(study).files["words.csv"]
    damage(system, digest)
    with pytest.raises(CorruptArtifactError):
        system.client.download(digest)


def test_a_damaged_input_fails_the_study(system):
    spec = discovery(system.client)
    damage(system, spec.sources[0].digest)
    with pytest.raises(GenderlensError, match="damaged"):
        system.client.run(spec)


@pytest.mark.parametrize("stop", ["cancel", "delete"])
def test_stopping_a_study_leaves_a_shared_task_alone(system, stop):
    system.faults.set("manifest", "ingest")
    first = system.start()
    system.faults.reached("manifest", "ingest")
    second = system.start(seed=1)
    until(lambda: requested(system, second, "ingest"))
    getattr(system.client, stop)(first)
    with pytest.raises(AssertionError):  # its worker looks every second
        until(lambda: not system.metric("ingestion", "tasks_running", stage="ingest"), 2)
    system.faults.clear("manifest", "ingest")
    system.assert_identical(second, seed=1)
    if stop == "cancel":
        assert len(system.faults.passes("start", "ingest")) == 1
        assert system.client.get(first).state == Study.STATE_CANCELLED


def test_cancelling_stops_a_task_that_nobody_needs(system):
    system.faults.set("manifest", "ingest")  # its text is stored, and no manifest names it
    study = system.start()
    system.faults.reached("manifest", "ingest")
    assert system.client.cancel(study).state == Study.STATE_CANCELLED
    until(lambda: not system.metric("ingestion", "tasks_running"))
    with pytest.raises(GenderlensError, match="cancelled"):
        system.client.wait(study)
    system.client.delete(study)
    until(lambda: not system.stored())


def test_deleting_keeps_exactly_what_another_study_uses(system):
    kept = system.start()
    system.client.wait(kept)
    before = set(system.store.backend.keys("blobs/"))
    other, twin = system.start(seed=1), system.start()  # the twin runs no task of its own
    system.client.wait(other)
    system.client.wait(twin)
    assert set(system.store.backend.keys("blobs/")) > before
    system.client.delete(other)
    system.client.delete(kept)
    assert set(system.store.backend.keys("blobs/")) == before
    system.assert_identical(twin)
    with pytest.raises(InputError, match="There is no study"):
        system.client.get(kept)


def test_a_study_outlives_its_server(serve_all):
    with serve_all(clean=False) as first:
        first.faults.set("start", "cluster")
        study = first.start()
        first.faults.reached("start", "cluster")
    first.faults.clear("start", "cluster")
    with serve_all() as second:
        second.assert_identical(study)
        assert len(second.faults.passes("start", "associate")) == 1


def test_a_task_that_hangs_fails_its_study(serve_all):
    with serve_all(task_seconds=0.1) as system:
        system.faults.set("start", "ingest")
        with pytest.raises(GenderlensError, match=r"more than 0\.1 seconds"):
            system.client.wait(system.start())


def test_an_upload_that_never_becomes_a_study_is_removed(local):
    with pytest.raises(InputError, match="epochs"), Client(local.address()) as client:
        discovery(client, epochs=0)
    assert not local.stored()


def test_a_deletion_that_was_cut_short_is_finished(serve_all):
    with serve_all(sweep_seconds=0.1) as system:
        system.client.wait(study := system.start())
        system.store.backend.delete(f"studies/{study}")
        system.store.backend.write(f"deleting/{study}/0", io.BytesIO(), 0)
        until(lambda: not system.stored())


def test_a_worker_leaves_a_task_of_another_version_to_its_successor(serve_all, monkeypatch, caplog):
    newer = STAGES["ingest"]._replace(version=STAGES["ingest"].version + 1)
    with serve_all(sweep_seconds=0.1) as system:
        with monkeypatch.context() as upgraded:
            upgraded.setattr(worker, "STAGES", STAGES | {"ingest": newer})
            study = system.start()
            until(lambda: "another version" in caplog.text)
            assert not system.faults.passes("start", "ingest")
        system.assert_identical(study)
