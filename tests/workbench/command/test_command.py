"""The command as a user runs it: in a process of its own, with real services."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import pytest

from tests.workbench.runtime.homes import SETTINGS, processes_of, temporary_home
from workbench.runtime import locks, services
from workbench.runtime.home import Home
from workbench.runtime.postgres import Postgres

KUSANYA = [sys.executable, "-c", "from workbench.command.main import main; main()"]


@pytest.fixture(scope="module")
def home():
    with temporary_home() as home:
        yield home


@pytest.fixture
def unused_home():
    with temporary_home() as home:
        yield home


def launch(home, *arguments, **settings):
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return subprocess.Popen(
        [*KUSANYA, *map(str, arguments)],
        env=inherited | {"KUSANYA_HOME": str(home.root)} | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def kusanya(home, *arguments, **settings):
    process = launch(home, *arguments, **settings)
    output, errors = process.communicate()
    return subprocess.CompletedProcess(arguments, process.returncode, output, errors)


def refusal(home, *arguments, **settings):
    done = kusanya(home, *arguments, **settings)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def started(home, port):
    with launch(home, "start", "--port", port) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            assert printed, server.stderr.read()
            yield server, re.findall(r"http://\S+", printed)[-1]
        finally:
            server.terminate()


def workers_of(server):
    return {
        word.removeprefix("--queues="): child
        for child in psutil.Process(server.pid).children()
        if child.status() != psutil.STATUS_ZOMBIE
        for word in child.cmdline()
        if word.startswith("--queues=")
    }


def nothing_runs(home):
    return locks.wait_until(lambda: not processes_of(home), 30)


def test_help_shows_only_kusanyas_commands_and_touches_nothing(unused_home):
    overview = kusanya(unused_home, "--help").stdout
    assert {"start", "doctor", "import", "sign-in"} <= set(re.findall(r"^  (\S+)", overview, re.MULTILINE))
    assert "migrate" not in overview
    detail = kusanya(unused_home, "start", "--help").stdout
    assert "--demo" in detail
    assert "--pythonpath" not in detail
    assert kusanya(unused_home, "--version").stdout.startswith("Kusanya ")
    assert kusanya(unused_home, "stop").stdout == "Kusanya is not running.\n"
    assert not unused_home.root.exists()


def test_mistakes_get_one_sentence_before_any_service_starts(unused_home):
    assert "did you mean `kusanya start`" in refusal(unused_home, "strat")
    assert "see `kusanya worker --help`" in refusal(unused_home, "worker", "--queue", "fast")
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        assert "is in use" in refusal(unused_home, "start", "--port", other.getsockname()[1])
    assert not unused_home.programs.exists()


def test_an_unreachable_database_gets_one_sentence(unused_home):
    url = f"postgres:///kusanya?host={unused_home.root}"
    assert "The database cannot be reached" in refusal(unused_home, "sign-in", DATABASE_URL=url)
    assert "needs PostgreSQL" in refusal(unused_home, "sign-in", DATABASE_URL="sqlite://:memory:")


def test_two_first_commands_migrate_safely_and_leave_nothing_running(home):
    commands = [launch(home, "project", "create", slug, "--language", "wo") for slug in ("one", "two")]
    errors = [command.communicate()[1] for command in commands]
    assert [command.returncode for command in commands] == [0, 0], errors
    assert nothing_runs(home)


def test_start_serves_survives_a_dead_worker_and_stops(home):
    port = free_port()
    with started(home, port) as (server, link):
        with build_opener(HTTPCookieProcessor(), ProxyHandler({})).open(link) as page:
            assert page.status == 200
        assert home.address == f"http://127.0.0.1:{port}"
        assert f"already running at {home.address}" in refusal(home, "start", "--port", port)
        assert home.address in kusanya(home, "sign-in").stdout

        workers = workers_of(server)
        assert workers.keys() >= {"quick", "remote", "predict", "cpu"}
        workers["cpu"].kill()
        assert any("The cpu worker stopped unexpectedly" in line for line in server.stderr)
        assert workers_of(server)["quick"] == workers["quick"]

        assert kusanya(home, "stop").stdout == "Kusanya has stopped.\n"
        assert server.wait() == 0
    assert home.address is None
    assert nothing_runs(home)


def test_start_works_again_after_being_killed_and_ends_on_ctrl_c(home):
    port = free_port()
    with started(home, port) as (server, _):
        server.kill()
    assert home.address is None
    assert Postgres(home).is_alive
    with started(home, port) as (server, _):
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate()[1]
        assert server.returncode == 0
    assert nothing_runs(home)


def test_worker_runs_the_chosen_queues_and_stop_clears_what_its_crash_leaves(home):
    with launch(home, "worker", "--queue", "gpu", "--queue", "quick") as command:
        try:
            assert any(line.startswith("Running") for line in command.stderr)
            assert locks.wait_until(lambda: workers_of(command).keys() == {"gpu", "quick"}, 10)
            assert services.stop_unused(home) == ["Valkey", "PostgreSQL"]
        finally:
            command.kill()
    assert kusanya(home, "stop").returncode == 0
    assert nothing_runs(home)


def findings(done):
    return {line[8:20].strip(): line[:8].strip() for line in done.stdout.splitlines()}


def test_doctor_finds_no_fault_with_a_fresh_home(unused_home):
    found = findings(kusanya(unused_home, "doctor", "--port", free_port()))
    assert {found[name] for name in ("Home", "Programs", "Database", "Broker", "Port", "PyTorch")} == {"ok"}
    assert not unused_home.root.exists()


def test_doctor_goes_on_past_each_problem(tmp_path):
    driver = tmp_path / "nvidia-smi"
    driver.write_text("#!/bin/sh\necho 99, GPU-1, Imaginary GPU\n")
    driver.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = kusanya(
            Home(tmp_path / "home"),
            *("doctor", "--port", other.getsockname()[1]),
            DATABASE_URL=f"postgres:///kusanya?host={tmp_path}",
            BROKER_URL=f"redis+socket://{tmp_path}/absent",
            PATH=f"{tmp_path}:{os.defpath}",
            CUDA_VISIBLE_DEVICES="99",
        )
    found = findings(done)
    assert {found[name] for name in ("Database", "Broker", "Port", "PyTorch")} == {"PROBLEM"}
    assert "install a CUDA build" in done.stdout
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)


def test_a_list_of_columns_may_start_with_a_dash(home, tmp_path):
    (file := tmp_path / "words.tsv").write_text("1\tndox\twater\n")
    kusanya(home, "project", "create", "dash", "--language", "wo")
    done = kusanya(home, "import", "dash", file, "--as", "dictionary", "--columns", "-,headword,gloss")
    assert done.stdout.startswith("Read 1: 1 added"), done.stderr
