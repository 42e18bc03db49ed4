"""Prompts that a coordinator types or uploads."""

import mimetypes
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import filetype
from django.core.files.uploadedfile import UploadedFile

from collection.managing.supplies import lists, media
from collection.managing.supplies.lists import Line, Reader
from collection.managing.supplies.setting import Setting
from collection.tasks.campaigns import Ask
from collection.tasks.kinds import KINDS
from collection.tasks.steps import Payload
from lexicon.formats import archive
from lexicon.formats.table import quote
from workbench.errors import Refusal
from workbench.writing.text import typed

MAX_BYTES = 200_000_000
MAX_FILES = 500
LITTER = ("thumbs.db", "desktop.ini")
SORTS = {"audio": "audio", "video": "audio", "image": "picture"}
STORES: dict[str, Callable[[bytes, str], str]] = {"audio": media.recording, "picture": media.picture}


def lines(text: str, setting: Setting, notes: list[str]) -> list[Ask]:
    read = Reader("what you typed", setting.prompt_language.tag, setting.translated_into, notes).typed(text)
    if setting.kind == "paradigm":
        read = [line if line.forms else _paradigm(line) for line in read]
    return Folder({}).asks(read, setting)


def checks(text: str, setting: Setting) -> list[Ask]:
    asks, proposes = [], KINDS[setting.kind].proposes
    form = "prompt = translation = answer" if proposes else "prompt = answer"
    for line in filter(str.strip, text.splitlines()):
        prompt, _, known = line.replace("\t", " = ").partition(" = ")
        note, _, known = known.rpartition(" = ") if proposes else ("", "", known)
        if not (prompt.strip() and lists.answers(known)):
            raise Refusal(f"The check {quote(line)} needs the form “{form}”, with spaces around =.")
        asks.append(Ask(Payload(text=prompt, note=note), lists.answers(known)))
    return asks


def files(uploads: Sequence[UploadedFile], encoding: str, setting: Setting, notes: list[str]) -> list[Ask]:
    """A list, recordings and pictures; or a list with the files that it names."""
    folder = Folder(_unpacked(uploads))
    if len(sheets := folder.of_sort("")) > 1:
        raise Refusal(
            f"Neither {sheets[0]} nor {sheets[1]} is a recording or a picture: give one list at a time."
        )
    if sheets:
        reader = Reader(sheets[0], setting.prompt_language.tag, setting.translated_into, notes)
        asks = folder.asks(reader.file(folder.files[sheets[0]](), encoding), setting)
        if spare := [path for path in folder.files if folder.sorts[path] and path not in folder.stored]:
            more = f" and {len(spare) - 3:,} more" if spare[3:] else ""
            notes.append(f"Left out, as no prompt names them: {', '.join(spare[:3])}{more}.")
        return asks
    needs = KINDS[setting.kind].needs
    if needs in ("text", "parts"):
        raise Refusal(
            "This kind of task needs text: add a list with the columns prompt and recording or picture."
        )
    if needs == "audio" and (pictures := folder.of_sort("picture")):
        raise Refusal(f"{pictures[0]} is a picture, and this kind of task needs recordings: leave it out.")
    heard = [Ask(Payload(audio=folder.store(path))) for path in folder.of_sort("audio")]
    return heard + [Ask(Payload(picture=folder.store(path))) for path in folder.of_sort("picture")]


class Folder:
    """The uploaded files, which a list names with or without their folders and endings."""

    def __init__(self, files: archive.Files) -> None:
        self.files = files
        self.sorts = {path: _sort(path, read()) for path, read in files.items()}
        self.stored: dict[str, str] = {}
        self.named: dict[tuple[str, str], list[str]] = {}
        for path, sort in self.sorts.items():
            folded = PurePosixPath(path.casefold())
            endings = ("/".join(folded.parts[at:]) for at in range(len(folded.parts)))
            for name in {*endings, folded.stem}:
                self.named.setdefault((sort, name), []).append(path)

    def of_sort(self, sort: str) -> list[str]:
        return sorted(path for path in self.files if self.sorts[path] == sort)

    def store(self, path: str) -> str:
        if path not in self.stored:
            self.stored[path] = STORES[self.sorts[path]](self.files[path](), path)
        return self.stored[path]

    def asks(self, read: list[Line], setting: Setting) -> list[Ask]:
        return [self._ask(line, setting) for line in read]

    def _ask(self, line: Line, setting: Setting) -> Ask:
        if KINDS[setting.kind].proposes and not (line.translation or line.note):
            line = _proposal(line)
        payload = Payload(
            text=line.text,
            note=line.translation or line.note,
            note_language=setting.translated_into if line.translation else "",
            audio=self._find("audio", line.audio, line),
            picture=self._find("picture", line.picture, line),
            parts=line.forms if setting.kind == "paradigm" else (),
        )
        if not (payload.text or payload.audio or payload.picture) and (
            payload.note or line.known or line.forms
        ):
            raise Refusal(f"There is no prompt in {line.place} of the list: fill it in, or delete the row.")
        return Ask(payload, line.known)

    def _find(self, sort: str, name: str, line: Line) -> str:
        """A row that names no file takes the one that is named after its prompt."""
        wanted = (name or line.text).replace("\\", "/").casefold()
        paths = self.named.get((sort, wanted)) or self.named.get(
            (sort, wanted.rpartition("/")[2] * bool(name))
        )
        if not paths and name:
            raise Refusal(
                f"The file {quote(name)}, named in {line.place}, is missing: upload it with the list."
            )
        if paths and paths[1:]:
            raise Refusal(f"Both {paths[0]} and {paths[1]} fit {line.place}: name the file there in full.")
        return self.store(paths[0]) if paths else ""


def _paradigm(line: Line) -> Line:
    title, _, forms = line.text.partition(":")
    return line._replace(text=title, forms=tuple(lists.forms(forms)))


def _proposal(line: Line) -> Line:
    text, _, translation = line.text.partition(" = ")
    return line._replace(text=text, translation=translation)


def _unpacked(uploads: Sequence[UploadedFile]) -> archive.Files:
    if sum(upload.size or 0 for upload in uploads) > MAX_BYTES:
        raise Refusal(f"Upload up to {MAX_BYTES // 10**6} MB at a time, and add the rest afterwards.")
    found: archive.Files = {}
    for upload in uploads:
        name = typed(upload.name or "")
        inside = (
            archive.unzip(upload.read(), name) if name.lower().endswith(".zip") else {name: _rereader(upload)}
        )
        if twice := inside.keys() & found.keys():
            raise Refusal(f"Two files are named {min(twice)}: rename one of them.")
        found |= {
            path: read for path, read in inside.items() if PurePosixPath(path).name.lower() not in LITTER
        }
    if len(found) > MAX_FILES:
        raise Refusal(f"Upload up to {MAX_FILES} files at a time, and add the rest afterwards.")
    return found


def _rereader(upload: UploadedFile) -> Callable[[], bytes]:
    return lambda: b"".join(upload.chunks())


def _sort(path: str, content: bytes) -> str:
    """By its name if its content says nothing, so that a broken recording is not read as a list."""
    named = mimetypes.guess_type(f"file{PurePosixPath(path).suffix}")[0] or ""
    # A list that starts with “BM” or a UTF-16 mark has the signature of a picture or a recording.
    found = named if named.startswith("text/") else filetype.guess_mime(content) or named
    return SORTS.get(found.partition("/")[0], "")
