"""How torch's threads wait for work. It has to be settled before torch is imported."""

import os


def configure() -> None:
    """Spin for microseconds, then sleep.

    Longer spins make training ten times slower once another process wants a core. With none, waking the
    threads takes a third of a step in bf16.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
