"""Times a command in a process of its own."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

GENDERLENS = Path(sys.executable).with_name("genderlens")


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*command: object, **environment: str) -> Timing:
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, env=os.environ | environment
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def median(timings: list[Timing]) -> Timing:
    return sorted(timings)[len(timings) // 2]
