"""A task, and the manifest of its result."""

import functools
import hashlib
import json
from typing import Any

from pydantic import BaseModel

FORMAT = 1


class Task(BaseModel, frozen=True):
    """One run of a stage. Equal tasks have equal keys, whatever study asks for them."""

    stage: str
    version: int
    params: dict[str, Any]
    inputs: dict[str, str]  # name to digest

    @functools.cached_property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()


class Result(BaseModel, frozen=True):
    """What a task made. It is written after its artifacts, so its presence means they exist."""

    format: int = FORMAT
    outputs: dict[str, str]  # name to digest
    info: dict[str, Any]
    seconds: float


def within(prefix: str, artifacts: dict[str, str]) -> dict[str, str]:
    """The artifacts named `prefix/...`, in order of name."""
    return {name: artifacts[name] for name in sorted(artifacts) if name.startswith(f"{prefix}/")}
