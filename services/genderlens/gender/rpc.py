"""GenderService."""

from typing import Any

import grpc
import polars as pl

from genderlens.gender.pronouns import count_in_texts
from genderlens.gender.subjects import label_subjects
from genderlens.runtime import inline, stored
from genderlens.runtime.host import Host
from genderlens.runtime.messages import to_message, to_spec
from genderlens.spec import calls
from genderlens.spec.base import Params
from genderlens.spec.gender import Gendering
from genderlens.v1 import gender_pb2 as pb
from genderlens.v1 import gender_pb2_grpc as service
from genderlens.v1.data_pb2 import Corpus


class Servicer(service.GenderServiceServicer):
    def __init__(self, host: Host) -> None:
        self._host = host

    def LabelSubjects(
        self, request: pb.LabelSubjectsRequest, context: grpc.ServicerContext
    ) -> pb.LabelSubjectsResponse:
        if inline.one_of(request, "documents", "corpus") == "documents":
            inline.refuse(request, "tag_genders", beside="`documents`, which have no tags")
            calls.DOCUMENTS.check(len(request.documents))
            documents = inline.read_strings(request.documents, "text", "subject", "gender")
            labelled = label_subjects(documents, count_in_texts(documents["text"].fill_null("")))
            return _response(labelled.subjects, labelled.summary())

        host, people = self._host, {}
        inputs = stored.corpus_inputs(host, request.corpus, "documents")
        with stored.scan(host, "documents", request.corpus.documents) as table:
            tagged = table.select(pl.count("tags")).collect().item()
        if tagged:
            params = to_spec(Gendering, request)
            sources = {"documents": inputs["documents"]} | stored.source_inputs(params.tag_genders)
            people = host.run("look_up", params, sources, context).outputs
        else:
            inline.refuse(request, "tag_genders", beside="a corpus ingested without `tags`")
        result = host.run("assign", Params(), inputs | people, context)
        response = _response(stored.read_table(host, result.outputs["subjects"]), result.info)
        response.corpus.CopyFrom(request.corpus)
        response.corpus.MergeFrom(to_message(Corpus, result.outputs | people))
        return response


def _response(subjects: pl.DataFrame, summary: dict[str, Any]) -> pb.LabelSubjectsResponse:
    response = to_message(pb.LabelSubjectsResponse, summary)
    response.subjects.extend(inline.rows(pb.Subject, subjects))
    return response


def register(server: grpc.Server, host: Host) -> list[str]:
    service.add_GenderServiceServicer_to_server(Servicer(host), server)
    return ["genderlens.v1.GenderService"]
