"""WeatService."""

import contextlib
from collections.abc import Iterator
from typing import BinaryIO

import grpc
import numpy as np

from genderlens.runtime import inline, stored
from genderlens.runtime.host import Host
from genderlens.runtime.messages import to_message, to_spec
from genderlens.spec import calls
from genderlens.spec.base import Source
from genderlens.spec.stimuli import check_battery, select
from genderlens.spec.weat import Battery, Stimuli, Testing, Weat
from genderlens.v1 import weat_pb2 as pb
from genderlens.v1 import weat_pb2_grpc as service
from genderlens.weat.lexicon import Lexicon
from genderlens.weat.single import run_test


class Servicer(service.WeatServiceServicer):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._models = stored.Models(host)
        self._indexed = Lexicon([], np.empty((0, 0)))  # the last model: indexing its words is slow

    def RunWeat(
        self, request: pb.RunWeatRequest, context: grpc.ServicerContext
    ) -> pb.RunWeatResponse:
        testing, language = to_spec(Testing, request), (request.language or Weat.language).lower()
        if inline.one_of(request, "test", "stimuli") == "test":
            battery = Battery(tests=(request.test,))
        else:
            battery = Battery(stimuli=(to_spec(Stimuli, request.stimuli, language=None),))
        check_battery(battery, [language])
        [stimuli] = select(battery, language)
        calls.DRAWS.check(testing.draws * len(stimuli.x + stimuli.y))
        with self._vectors(request, context) as vectors:
            result = run_test(vectors, stimuli, testing, language if request.degender else None)
        return to_message(pb.RunWeatResponse, vars(result) | result.scores)

    @contextlib.contextmanager
    def _vectors(
        self, request: pb.RunWeatRequest, context: grpc.ServicerContext
    ) -> Iterator[Lexicon | tuple[BinaryIO, str]]:
        match inline.one_of(request, "vectors", "model", "file"):
            case "vectors":
                given = inline.read_vectors(request.vectors)
                yield Lexicon(given.words, given.matrix)
            case "model":
                model, lexicon = self._models.get(request.model), self._indexed
                if lexicon.words is not model.words:
                    lexicon = self._indexed = Lexicon(model.words, model.matrix, len(model.words))
                yield lexicon
            case _:
                source = to_spec(Source, request.file)
                with stored.streamed(self._host, source.digest, context) as file:
                    yield file, source.name


def register(server: grpc.Server, host: Host) -> list[str]:
    service.add_WeatServiceServicer_to_server(Servicer(host), server)
    return ["genderlens.v1.WeatService"]
