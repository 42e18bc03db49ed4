import os

import pytest

from workbench.command import processes
from workbench.errors import Refusal


@pytest.mark.parametrize(
    ("cores", "gigabytes", "workers"), [(2, 16, 2), (64, 256, 4), (4, 2, 2), (4, 0.5, 1)]
)
def test_web_workers_follow_the_cores_within_memory_and_connections(monkeypatch, cores, gigabytes, workers):
    sizes = {"SC_PAGE_SIZE": 4096, "SC_PHYS_PAGES": int(gigabytes * 2**30 / 4096)}
    monkeypatch.delenv("WEB_WORKERS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(cores), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setattr(os, "sysconf", sizes.__getitem__)
    assert f"--workers={workers}" in processes.web_server(8000)[processes.WEB_SERVER]


def test_web_workers_can_be_chosen(monkeypatch):
    monkeypatch.setenv("WEB_WORKERS", "6")
    assert processes.web_workers() == 6
    for unfit in ("0", "-1", "two"):
        monkeypatch.setenv("WEB_WORKERS", unfit)
        with pytest.raises(Refusal, match="whole number from 1"):
            processes.web_workers()
