"""A bundle's `__main__.py`: unpack it beside the user, and train. It imports only the standard library."""

import argparse
import fcntl
import os
import sys
import zipfile
from pathlib import Path


def main() -> None:
    if sys.hexversion < 0x030B0000:
        sys.exit("This bundle needs Python 3.11 or later.")
    bundle = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(bundle.name, description="Train a Kusanya run. Run it again to resume.")
    add = parser.add_argument
    add("--minutes", type=float, metavar="N", help="for the whole run, over all attempts (default: as set)")
    add("--model", type=Path, metavar="FOLDER", help="the base model (default: the bundle's, or the cache's)")
    add("--folder", type=Path, help="for the data and the checkpoint (default: a new one, here)")
    given = parser.parse_args()
    try:
        folder = bundle if bundle.is_dir() else _unpacked(bundle, given.folder or Path(f"{bundle.stem}-work"))
    except (OSError, zipfile.BadZipFile) as error:
        sys.exit(f"The bundle could not be unpacked ({error}): check the disk, or copy the bundle again.")

    code = str(folder / "code")
    sys.path[0] = code
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [code, os.environ.get("PYTHONPATH")]))
    try:
        from training.runs.portable.away import train
    except ImportError as error:
        sys.exit(f"A library is missing ({error.name}): run pip install -r {folder / 'requirements.txt'}")
    sys.exit(train(folder, given.minutes, given.model))


def _unpacked(bundle: Path, folder: Path) -> Path:
    """The ticket is written last, so an unpacking that was killed is done again."""
    (folder := folder.resolve()).mkdir(mode=0o700, parents=True, exist_ok=True)
    ticket, lock = folder / "bundle.json", folder / "unpacking.lock"
    with zipfile.ZipFile(bundle) as archive:
        ours = archive.read(ticket.name)
        if any(folder.iterdir()) and not lock.exists():
            sys.exit(f"{folder} holds other files: name a new or empty folder with --folder.")
        with lock.open("a") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            if not ticket.exists():
                archive.extractall(folder, [name for name in archive.namelist() if name != ticket.name])
                (partial := ticket.with_suffix(".partial")).write_bytes(ours)
                partial.replace(ticket)
        if ticket.read_bytes() != ours:
            sys.exit(f"{folder} holds the work of another bundle: delete it, or name another with --folder.")
    return folder


if __name__ == "__main__":
    main()
