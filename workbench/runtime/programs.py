"""Installs conda-forge's builds of PostgreSQL and Valkey into a home."""

import asyncio
import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

from workbench.errors import Refusal
from workbench.runtime.home import Home

CHANNEL = "conda-forge"
PACKAGES = ("postgresql 18.*", "valkey-server 9.*")
PROGRAMS = ("initdb", "postgres", "valkey-server")


def are_installed(home: Home) -> bool:
    receipt = home.programs / "receipt"
    return (
        receipt.exists()
        and receipt.read_bytes() == _receipt(home)
        and all((home.programs / "bin" / program).exists() for program in PROGRAMS)
    )


def install(home: Home) -> None:
    """Install unless that is done. The receipt is written last, so an interrupted install starts afresh."""
    if are_installed(home):
        return
    require_usable_path(home)
    print("Installing PostgreSQL and Valkey (53 MB, once)...", file=sys.stderr)
    downloads = home.root / "program-downloads"
    # Only what an earlier install left is cleared: the home may be a folder with other things in it.
    if (home.programs / "conda-meta").exists():
        shutil.rmtree(home.programs)
    elif home.programs.exists() and any(home.programs.iterdir()):
        raise Refusal(f"{home.programs} is in the way: remove it, or set KUSANYA_HOME to a new folder.")
    umask = os.umask(0o022)  # The services may run as another user.
    try:
        (home.programs / "conda-meta").mkdir(parents=True)
        asyncio.run(_download(home.programs, downloads))
    except Exception as error:  # Rattler's errors share no base class.
        shutil.rmtree(home.programs, ignore_errors=True)
        raise _explain(home, error) from error
    finally:
        os.umask(umask)
        shutil.rmtree(downloads, ignore_errors=True)
    (home.programs / "receipt").write_bytes(_receipt(home))


def versions(home: Home) -> str:
    found = []
    for program in ("postgres", "valkey-server"):
        try:
            command = [str(home.programs / "bin" / program), "--version"]
            answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError) as error:
            raise Refusal(
                f"The program {program} does not run: delete {home.programs}, and Kusanya installs it again."
            ) from error
        found.append(" ".join(answer.split()[:3]))
    return ", ".join(found)


def require_usable_path(home: Home) -> None:
    """Conda's builds have room for a path of 255 bytes, and initdb passes its own through a shell."""
    if len(bytes(home.root)) > 240 or set(str(home.root)) & set('$"`\\\n'):
        raise Refusal(
            f"PostgreSQL cannot run from {home.root}: set KUSANYA_HOME to a path of at most 240 bytes "
            "that holds no dollar sign, double quote, backtick or backslash."
        )


def _explain(home: Home, error: Exception) -> Refusal:
    if os.strerror(errno.ENOSPC) in str(error):
        return Refusal(f"The disk is full: free 400 MB for {home.root} and try again.")
    cause = " ".join(str(error).rpartition("Caused by:")[2].split()).rstrip(".")
    return Refusal(
        f"PostgreSQL and Valkey could not be installed from {CHANNEL} ({cause}): check the network, "
        "or set DATABASE_URL and BROKER_URL to servers of your own."
    )


def _receipt(home: Home) -> bytes:
    """The programs have their own path written into them, so a home that was moved installs again."""
    return os.fsencode("\n".join([*PACKAGES, str(home.programs)]))


async def _download(prefix: Path, cache: Path) -> None:
    import rattler  # Slow to import, and needed once.

    records = await rattler.solve(
        [CHANNEL],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
