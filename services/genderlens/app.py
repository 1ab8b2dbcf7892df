"""The one place that names every service. Each is imported when it is first needed."""

from importlib import import_module

from genderlens.runtime.job import StageFunction
from genderlens.spec.stages import STAGES

# Where a stage's function is not in its service's `stage` module.
_MODULES = {
    "annotate": "ingestion.annotation.stage",
    "excerpt": "report.stage",
    "report_discovery": "report.stage",
    "report_crosslingual": "report.stage",
}


def stage_function(stage: str) -> StageFunction:
    module = _MODULES.get(stage, f"{STAGES[stage].service}.stage")
    return getattr(import_module(f"genderlens.{module}"), stage)
