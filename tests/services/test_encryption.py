"""TLS on gRPC, S3 and Kafka, and SASL, against servers that speak nothing else to us."""

import contextlib
import io
import subprocess

import pytest

from genderlens.client import Client
from genderlens.errors import InputError, UnavailableError
from genderlens.runtime.broker import KafkaBus
from genderlens.runtime.failures import OutageError
from genderlens.runtime.names import STUDIES_TOPIC
from genderlens.runtime.s3 import Bucket
from genderlens.spec.base import Source
from genderlens.spec.discover import Discover
from scripts.stack import Stack
from tests.services.faults import until
from tests.services.system import settings_of

pytestmark = pytest.mark.stack

PROPERTIES = """
listeners=PLAINTEXT://{inner},CONTROLLER://{controller},SASL_SSL://{outer}
advertised.listeners=PLAINTEXT://{inner},CONTROLLER://{controller},SASL_SSL://{outer}
ssl.keystore.type=PEM
ssl.keystore.location={pem}
sasl.enabled.mechanisms=PLAIN
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
listener.name.sasl_ssl.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required \
user_lens="the-password";
"""


def test_a_task_is_run_with_every_connection_encrypted(tmp_path, monkeypatch):
    (tmp_path / "certs").mkdir()
    key, certificate = tmp_path / "certs/private.key", tmp_path / "certs/public.crt"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "2",
        "-subj",
        "/CN=test",
    ]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    (pem := tmp_path / "kafka.pem").write_text(key.read_text() + certificate.read_text())

    def properties(stack):
        inner, controller, outer = map(stack.address, ("inner", "kafka controller", "kafka"))
        return PROPERTIES.format(inner=inner, controller=controller, outer=outer, pem=pem)

    settings = {"TLS_CERT": certificate, "TLS_KEY": key, "WORKERS": 1, "SWEEP_SECONDS": 1}
    settings |= {"S3_TLS": True, "S3_CA": certificate, "KAFKA_TLS": True, "KAFKA_CA": certificate}
    settings |= {"KAFKA_USERNAME": "lens", "KAFKA_PASSWORD": "the-password"}
    settings |= {"KAFKA_SASL_MECHANISM": "PLAIN", "KAFKA_PARTITIONS": 1}
    variables = {f"GENDERLENS_{name}": str(value) for name, value in settings.items()}
    with Stack(tmp_path, variables, kafka_properties=properties) as stack:
        stack.up("kafka", "minio")
        stack.start("coordinator")
        stack.start("ingestion")
        monkeypatch.setenv("GENDERLENS_TLS_CA", str(certificate))

        def upload():
            with contextlib.suppress(UnavailableError), Client(stack.address()) as client:
                return client.upload(io.BytesIO(b"a,b\n1,2\n"))

        spec = Discover(sources=(Source(name="a.csv", digest=until(upload)),), text="absent")
        assert stack.processes["ingestion"].poll() is None
        with Client(stack.address()) as client, pytest.raises(InputError, match="absent"):
            client.run(spec)  # only ingestion's child can have said that

        monkeypatch.delenv("GENDERLENS_TLS_CA")
        for tls in ("false", "true"):
            monkeypatch.setenv("GENDERLENS_TLS", tls)
            assert upload() is None
        with pytest.raises(OutageError, match="SSL"):
            Bucket(settings_of(stack).model_copy(update={"s3_ca": None})).exists("a")
        for change in ({"kafka_ca": None}, {"kafka_username": "another"}):
            with pytest.raises(OutageError):
                KafkaBus(settings_of(stack).model_copy(update=change)).lag(STUDIES_TOPIC)
