"""How much of the machine this process may use."""

import functools


@functools.cache
def usable_cpus() -> int:
    """The cores left by the affinity mask and the container's CPU limit."""
    from joblib import cpu_count

    return cpu_count()
