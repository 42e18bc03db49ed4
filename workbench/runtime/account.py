"""The user that the services run as: the caller, or for root, whom PostgreSQL refuses, a system account."""

import os
import pwd
import shutil
import stat
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.errors import Refusal

SYSTEM_ACCOUNT = "kusanya-services"


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @property
    def process_options(self) -> dict[str, Any]:
        """For `subprocess`. The caller's environment stays behind: PG* variables would redirect a server."""
        options = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}, "umask": 0o077}
        if self.uid == os.geteuid():
            return options
        return options | {"user": self.uid, "group": self.gid, "extra_groups": []}

    def make_private(self, folder: Path) -> None:
        """Make or take over a folder that only this account can enter."""
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (self.uid, os.geteuid()):
            raise Refusal(f"{folder} is a link or belongs to another user: remove it and try again.")
        if found.st_uid != self.uid:
            os.chown(folder, self.uid, self.gid)
        folder.chmod(0o700)

    def admit(self, root: Path) -> None:
        """Let this account pass through the home. The folders above it are not Kusanya's to open."""
        if self.can_enter(root):
            return
        self.require_way_to(root)
        os.chown(root, -1, self.gid)
        root.chmod(root.stat().st_mode & ~stat.S_IRWXG | stat.S_IXGRP)

    def require_way_to(self, root: Path) -> None:
        for folder in reversed(root.parents):
            if folder.exists() and not self.can_enter(folder):
                raise Refusal(
                    f"The folder {folder} shuts out the unprivileged user that runs Kusanya's database: "
                    f"set KUSANYA_HOME to a folder outside it, or run `chmod o+x` on it."
                )

    def can_enter(self, folder: Path) -> bool:
        if self.uid == os.geteuid():
            return os.access(folder, os.X_OK)
        return subprocess.run(["test", "-x", folder], **self.process_options).returncode == 0


def service_account(*, create: bool = True) -> Account:
    """Other programs run as `nobody` too, so it serves only where no account can be added."""
    if os.geteuid() != 0:
        return Account(os.geteuid(), os.getegid())
    useradd = shutil.which("useradd") or shutil.which("/usr/sbin/useradd")
    if create and useradd and not _find(SYSTEM_ACCOUNT):
        options = ["--system", "--user-group", "--home-dir=/nonexistent", "--shell=/bin/false"]
        subprocess.run([useradd, *options, SYSTEM_ACCOUNT], capture_output=True)
    if account := _find(SYSTEM_ACCOUNT) or _find("nobody"):
        return account
    raise Refusal(f"PostgreSQL will not run as root: add a user named {SYSTEM_ACCOUNT} for it.")


def _find(name: str) -> Account | None:
    with suppress(KeyError):
        entry = pwd.getpwnam(name)
        return Account(entry.pw_uid, entry.pw_gid)
    return None
