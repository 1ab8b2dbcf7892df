"""Peak memory and CPU time of each service, with one worker, during a study of the reviews.

Usage: python -m benchmarks.memory REVIEWS
The requests and limits in deploy/k8s rest on these figures. Linux only.
"""

import re
import sys
import tempfile
from pathlib import Path

import psutil

import genderlens
from scripts.stack import Stack


def usage(pid: int) -> tuple[float, float]:
    """The sums, over a process and its children, of peak resident MiB and of CPU seconds."""
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in family)
    peak = sum(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses)
    return peak / 1024, sum(sum(process.cpu_times()[:2]) for process in family)


def main(reviews: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Stack(Path(folder), {"GENDERLENS_WORKERS": "1"}) as stack,
    ):
        stack.up()
        idle = {name: usage(process.pid) for name, process in stack.processes.items()}
        genderlens.discover(
            reviews, f"{folder}/out", text="review", subject="professor", server=stack.address()
        )
        for name, process in stack.processes.items():
            (before, start), (peak, end) = idle[name], usage(process.pid)
            print(f"{name:12} idle {before:5.0f} MiB, peak {peak:5.0f} MiB, {end - start:5.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
