"""`discover` and `demo`."""

import json
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import polars as pl

from genderlens.api.study import Input, PathArg, Upload, run_study
from genderlens.runtime.embedded import Watcher
from genderlens.spec.base import Method, parse
from genderlens.spec.discover import Discover


@dataclass(frozen=True)
class Discovery:
    folder: Path

    def __str__(self) -> str:
        return (self.folder / "summary.json").read_text()[:100]


def discover(inputs, out, *, server=None, workers=None, watch=None, **options):
    def build(upload):
        given = inputs if isinstance(inputs, list | tuple) else [inputs]
        for name in ("tag_genders", "wordnet"):
            if options.get(name) is not None:
                options[name] = upload(options[name])
        return parse(Discover, options | {"sources": [upload(item) for item in given]})

    return Discovery(run_study(build, out, server=server, workers=workers, watch=watch))
