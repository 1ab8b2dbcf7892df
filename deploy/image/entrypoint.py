"""Runs `genderlens` with thread pools as large as the container's CPU limit.

OpenBLAS and OpenMP count the host's cores, and the kernel then throttles their spinning threads.
"""

import os
import sys

from genderlens.runtime.cpus import usable_cpus

for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "POLARS_MAX_THREADS"):
    os.environ.setdefault(name, str(usable_cpus()))
os.execvp("genderlens", ["genderlens", *sys.argv[1:]])
