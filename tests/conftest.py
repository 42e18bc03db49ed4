"""Every test runs against a private PostgreSQL and Valkey, in a home that is deleted afterwards."""

import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from hypothesis import settings as hypothesis_settings

SCRATCH = Path(tempfile.mkdtemp(prefix="kusanya-tests-"))
SCRATCH.chmod(0o755)  # Run as root, the services' own user must be able to pass through.
for name in ("DATABASE_URL", "BROKER_URL", "SECRET_KEY", "ALLOWED_HOSTS", "PUBLIC_URL"):
    os.environ.pop(name, None)
os.environ |= {"KUSANYA_HOME": str(SCRATCH / "home"), "DJANGO_SETTINGS_MODULE": "workbench.settings"}
os.environ["WHATSAPP_API"] = "http://127.0.0.1:9"  # No test may reach the real one.
django.setup()

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

pytest_plugins = ["tests.phones", "tests.projects", "tests.servers"]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """With the settings named, each worker would load them before it has made a home of its own."""
    del os.environ["DJANGO_SETTINGS_MODULE"]
    os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch crawls when its threads share their cores.


def pytest_unconfigure():
    shutil.rmtree(SCRATCH, ignore_errors=True)


@pytest.fixture(scope="module", autouse=True)
def no_warm_engine_is_left():
    """Other files' tests count the engines that are running."""
    from training.runs.warm import Warm

    yield
    Warm.cool()


@pytest.fixture(scope="session")
def scratch():
    """A folder in which a home can be made."""
    return SCRATCH


@pytest.fixture(scope="session", autouse=True)
def ledger_can_be_emptied():
    """Django empties the tables after a test that commits, which the ledger's triggers refuse."""
    from django.db.backends.postgresql.operations import DatabaseOperations

    flush = DatabaseOperations.execute_sql_flush
    unguarded = "SET LOCAL session_replication_role = replica"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "execute_sql_flush", lambda ops, sql: flush(ops, [unguarded, *sql]))
        yield


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it makes the test database."""
    from django.conf import settings

    from workbench.runtime.services import running

    with running(settings.HOME):
        yield
