"""Finds a Chromium for the browser tests, or installs one. As a program, prints its path."""

import os
import shutil
import subprocess
import sys
from functools import cache

from workbench.errors import Refusal

SETTING = "KUSANYA_BROWSER"
USUAL_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# In a process of its own, since Playwright cannot be started twice in one thread.
ASK_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""


@cache
def executable() -> str:
    if chosen := os.environ.get(SETTING):
        if found := _working(chosen):
            return found
        raise Refusal(f"{SETTING} names {chosen}, which does not run: set it to Chromium's or Chrome's path.")
    if found := _on_path() or _playwrights() or _install_with_apt() or _install_with_playwright():
        return found
    raise Refusal(
        f"The tests need a browser and none could be installed: install Chromium, or set {SETTING}."
    )


def _working(name: str) -> str | None:
    """Ubuntu's `chromium-browser` can be a mere notice, and a downloaded browser can lack its libraries."""
    path = shutil.which(name)
    return path if path and subprocess.run([path, "--version"], capture_output=True).returncode == 0 else None


def _on_path() -> str | None:
    return next(filter(None, map(_working, USUAL_NAMES)), None)


def _playwrights() -> str | None:
    answer = subprocess.run([sys.executable, "-c", ASK_PLAYWRIGHT], capture_output=True, text=True)
    return _working(answer.stdout.strip())


def _install_with_apt() -> str | None:
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return None
    _install("apt-get", "update", "-qq")
    _install("apt-get", "install", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core")
    return _on_path()


def _install_with_playwright() -> str | None:
    _install(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
    return _playwrights()


def _install(*command: str) -> None:
    print(f"Getting a browser for the tests: {' '.join(command)}", file=sys.stderr)
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment)


if __name__ == "__main__":
    try:
        print(executable())
    except Refusal as refusal:
        sys.exit(str(refusal))
