"""The vocabulary in which a study's plan is written."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from genderlens.runtime.plan import Plan, Results
from genderlens.runtime.tasks import Result, Task
from genderlens.spec.base import Params, Source
from genderlens.spec.stages import STAGES


class Planner:
    """Collects the tasks that a plan asks for. It does no I/O but what `results` does."""

    def __init__(self, results: Results) -> None:
        self.plan = Plan()
        self._results = results

    def need(
        self, stage: str, params: Params, inputs: Mapping[str, str] | None = None
    ) -> Result | None:
        """The task's result, or None while the task is still to be run."""
        task = Task(
            stage=stage,
            version=STAGES[stage].version,
            params=params.dump(),
            inputs={s.digest: s.digest for s in sources(params)} | dict(inputs or {}),
        )
        self.plan.tasks[task.key] = task
        if result := self._results(task.key):
            self.plan.results[task.key] = result
        return result

    def provenance(self, study: str, spec: Params) -> dict[str, Any]:
        """The part of summary.json that every study has."""
        timings: dict[str, float] = defaultdict(float)
        for key, result in self.plan.results.items():
            timings[self.plan.tasks[key].stage] += result.seconds
        return {
            "study": study,
            "parameters": spec.dump(),
            "inputs": [source.dump() for source in sources(spec)],
            "versions": _VERSIONS,
            "timings": {stage: round(seconds, 3) for stage, seconds in timings.items()},
        }


def sources(value: object) -> Iterator[Source]:
    """The user's files that are named anywhere in a set of parameters."""
    if isinstance(value, Source):
        yield value
    elif isinstance(value, Params | dict | tuple):
        parts = vars(value) if isinstance(value, Params) else value
        for part in parts.values() if isinstance(parts, dict) else parts:
            yield from sources(part)


_VERSIONS = {
    name: version(name)
    for name in ("genderlens", "numpy", "scipy", "scikit-learn", "numba", "gensim", "simplemma")
}
