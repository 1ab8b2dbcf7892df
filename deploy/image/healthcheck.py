"""Exits with 0 if the service in this container is ready. It imports only gRPC, to stay cheap."""

import os
import sys

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

address = f"{os.environ['GENDERLENS_HOST']}:{os.environ['GENDERLENS_PORT']}"
# Docker hands its user's proxy settings to every container.
with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
    try:
        answer = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(), timeout=5
        )
    except grpc.RpcError as error:
        sys.exit(f"{address} does not answer: {error.code().name}")
if answer.status != answer.SERVING:
    sys.exit(f"{address} is not ready. Its log says what it waits for.")
