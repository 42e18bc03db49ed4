"""The files of a zip or a folder, by path, each read only when asked for. Nothing is unpacked to disk."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lexicon.formats.limits import MAX_BYTES, MAX_UNPACKED_BYTES
from workbench.errors import Refusal

MAX_FILES = 100_000

Files = dict[str, Callable[[], bytes]]

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
# Python cannot bound what the other methods unpack in one step.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzip(data: bytes, name: str) -> Files:
    """A reader raises a `Refusal` if its member proves damaged or larger than the zip said."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise _damaged(name) from error
    members = archive.infolist()
    _check_limits(name, len(members), sum(member.file_size for member in members))
    files: Files = {}
    for member in members:
        path = _path(_decoded_name(member))
        if not path:
            continue
        if member.flag_bits & _ENCRYPTED:
            raise Refusal(f"{name} is locked with a password: zip it again without one.")
        if member.compress_type not in _METHODS:
            raise Refusal(f"{name} is compressed in an unusual way: zip it again with the ordinary settings.")
        _check_size(path, member.file_size)
        files[path] = partial(_unpack, archive, member, name)
    return files


def folder(path: Path) -> Files:
    files: Files = {}
    total = 0
    try:
        for count, entry in enumerate(_walk(path), 1):
            if entry.is_file(follow_symlinks=False):
                file = Path(entry.path)
                size = entry.stat(follow_symlinks=False).st_size
                _check_size(file.name, size)
                total += size
                files[_path(file.relative_to(path).as_posix())] = partial(_load, file)
            _check_limits(path.name, count, total)
    except OSError as error:
        raise _unreadable(Path(error.filename or path), error) from error
    return dict(sorted(files.items()))


def _hidden(step: str) -> bool:
    return step.startswith(".") or step == "__MACOSX"


def _path(name: str) -> str:
    """Empty for a folder, a hidden file, or a path that climbs out of the archive."""
    *folders, last = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    steps = [*(step for step in folders if step not in ("", ".")), last]
    return "" if not last or any(map(_hidden, steps)) else "/".join(steps)


def _decoded_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(member) as stream:
            # With a size, no more than that is ever inflated; a member that lied then fails its checksum.
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise _damaged(name) from error


def _walk(root: Path) -> Iterator[os.DirEntry[str]]:
    waiting = [str(root)]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if _hidden(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                yield entry


def _load(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise _unreadable(file, error) from error


def _check_limits(name: str, count: int, size: int) -> None:
    if count > MAX_FILES:
        raise Refusal(f"{name} holds more than {MAX_FILES:,} files: leave out those that are not needed.")
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES // 1_000_000} MB"
        raise Refusal(f"{name} holds more than {limit} when unpacked: leave out some of its files.")


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 1_000_000} MB: split it or leave it out.")


def _damaged(name: str) -> Refusal:
    return Refusal(f"{name} is cut short or damaged: make the zip again.")


def _unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(f"{path.name} cannot be read ({error.strerror}): check its path and permissions.")
