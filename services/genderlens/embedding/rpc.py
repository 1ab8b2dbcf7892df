"""EmbeddingService."""

import io

import grpc

from genderlens.embedding.neighbors import nearest
from genderlens.embedding.sentences import from_shards
from genderlens.embedding.training import train
from genderlens.runtime import inline, stored
from genderlens.runtime.host import Host
from genderlens.runtime.messages import to_spec
from genderlens.spec import calls
from genderlens.spec.embedding import Embedding
from genderlens.spec.stimuli import lower
from genderlens.v1 import embedding_pb2 as pb
from genderlens.v1 import embedding_pb2_grpc as service


class Servicer(service.EmbeddingServiceServicer):
    def __init__(self, host: Host) -> None:
        self._host = host
        self._models = stored.Models(host)

    def Train(self, request: pb.TrainRequest, context: grpc.ServicerContext) -> pb.TrainResponse:
        host, params = self._host, to_spec(Embedding, request)
        if inline.one_of(request, "texts", "corpus") == "corpus":
            result = host.run("embed", params, stored.corpus_inputs(host, request.corpus), context)
            model, vocabulary = result.outputs["vectors"], result.info["vocabulary"]
            return pb.TrainResponse(model=model, vocabulary=vocabulary)

        tokens = inline.read_tokens(request.texts)
        calls.check_training(len(tokens.ids), params)
        sentences = from_shards(
            [tokens], version=params.version, min_count=params.min_count, seed=params.seed
        )
        calls.INLINE_MODEL_NUMBERS.check(len(sentences.words) * params.dimensions)
        file = io.BytesIO()
        train(sentences, params).to_table().write_parquet(file)
        return pb.TrainResponse(model=host.store.put(file), vocabulary=len(sentences.words))

    def GetVectors(
        self, request: pb.GetVectorsRequest, context: grpc.ServicerContext
    ) -> pb.GetVectorsResponse:
        calls.check_words(request.words, calls.LOOKUPS)
        model, response = self._models.get(request.model), pb.GetVectorsResponse()
        wanted = set(map(lower, request.words))
        rows = {word: row for row, word in enumerate(model.words) if word in wanted}
        for word in dict.fromkeys(request.words):
            if (row := rows.get(lower(word))) is None:
                response.missing.append(word)
            else:
                response.vectors.add(word=word, values=model.matrix[row].tolist())
        return response

    def FindNeighbors(
        self, request: pb.FindNeighborsRequest, context: grpc.ServicerContext
    ) -> pb.FindNeighborsResponse:
        params, response = to_spec(calls.Neighborhood, request), pb.FindNeighborsResponse()
        model = self._models.get(request.model)
        for word, cosine in nearest(model, lower(params.word), params.count):
            response.neighbors.add(word=word, cosine=cosine)
        return response


def register(server: grpc.Server, host: Host) -> list[str]:
    service.add_EmbeddingServiceServicer_to_server(Servicer(host), server)
    return ["genderlens.v1.EmbeddingService"]
