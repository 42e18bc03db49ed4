"""The real thing: `kusanya start --demo`, Celery workers and Chromium."""

import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from tests import browser

KUSANYA = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return value


def at_once(*acts):
    """Run each on a connection of its own, in the present project."""

    def apart(act):
        try:
            return act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return [future.result() for future in [pool.submit(copy_context().run, apart, act) for act in acts]]


@contextmanager
def process(*arguments, **options):
    with subprocess.Popen([*KUSANYA, *arguments], text=True, **options) as child:
        try:
            yield child
        finally:
            child.terminate()


def on_test_database():
    database = connection.settings_dict
    return os.environ | {"DATABASE_URL": "postgres://{USER}@/{NAME}?host={HOST}".format(**database)}


class Server:
    def __init__(self, address, environment):
        self.address, self.environment = address, environment

    def run(self, *arguments):
        done = subprocess.run([*KUSANYA, *arguments], env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()


@pytest.fixture(scope="session")
def server(scratch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"KUSANYA_HOME": str(scratch / "served")}
    with process("start", "--demo", "--port", str(port), env=environment, stdout=subprocess.PIPE) as child:
        yield Server(re.search(r"http://[\d.:]+", child.stdout.readline())[0], environment)


@pytest.fixture
def visit(server):
    """Opens a link in a new browser profile. The test fails if a script or the security policy complains."""
    complaints = []

    def heard(message):
        if message.type == "error" and "status of 4" not in message.text:
            complaints.append(message.text)

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser.executable())
        expect.set_options(timeout=30_000)

        def visit(link=None, width=1280, **options):
            page = chromium.new_page(
                viewport={"width": width, "height": 800}, base_url=server.address, **options
            )
            page.on("console", heard)
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.goto(link or server.run("sign-in"))
            return page

        yield visit
    assert complaints == []
