"""A data set being written: its languages, its media, and the zip that holds it."""

import json
import mimetypes
import re
import shutil
import zipfile
from pathlib import PurePosixPath
from typing import IO

import langcodes

from lexicon.documents.parts import copy
from lexicon.documents.vocabulary import MEDIA
from lexicon.formats import languages
from lexicon.formats.cldf import terms
from lexicon.formats.cldf.drafts import FILES, SEPARATOR, Column, Draft
from lexicon.formats.entries import Outgoing, Publication
from lexicon.formats.flat import Cells

ID = Column("ID", "id", required=True)
_NAME = Column("Name", "name")


class Package:
    def __init__(self, module: str, publication: Publication) -> None:
        self.module, self.publication = module, publication
        self.tags = publication.own + publication.glossed_in
        self._languages = Draft(terms.LANGUAGES, [ID, _NAME, Column("ISO639P3code", "iso639P3code")])
        self._language_ids: dict[str, str] = {}
        self._media = Draft(
            terms.MEDIA,
            [
                ID,
                _NAME,
                Column("Media_Type", "mediaType", required=True),
                Column("Download_URL", "downloadUrl"),
            ],
        )
        self._files: dict[str, tuple[str, str]] = {}
        """The hash and ID of each recording or picture, by its name."""

    def language(self, tag: str) -> str:
        """The ID of a language's row."""
        if tag not in self._language_ids:
            code = languages.by_tag(tag.lower().partition("-")[0])
            known = (
                langcodes.get(code) if code and code != "und" and not re.fullmatch("q[a-t].", code) else None
            )
            self._language_ids[tag] = self._languages.add(
                tag,
                Name=known.display_name() if known else tag,
                ISO639P3code=known.to_alpha3() if known else "",
            )
        return self._language_ids[tag]

    def with_media(self, outgoing: Outgoing) -> Outgoing:
        """List an entry's stored files. One whose name another file has taken is given a new name."""
        if not self.publication.open_media or not any(
            f.file for p in outgoing.entry.walk() for f in p.fields
        ):
            return outgoing
        entry = copy(outgoing.entry)
        for field in (field for part in entry.walk() for field in part.named(*MEDIA) if field.file):
            name = field.text.strip()
            if not name or self._files.get(name, (field.file,))[0] != field.file:
                name = field.text = f"{field.file[:12]}-{name}"
            if name not in self._files:
                self._files[name] = field.file, self._add_medium(name, field.file, field.name)
        return Outgoing(outgoing.uuid, entry, outgoing.stamp)

    def media_ids(self, cells: Cells) -> str:
        names = (name for slot, values in cells.items() if slot.name in MEDIA for name in values)
        return SEPARATOR.join(dict.fromkeys(self._files[name][1] for name in names if name in self._files))

    def write(self, drafts: list[Draft], out: IO[bytes]) -> None:
        """The drafts must be settled."""
        self.language(self.publication.own[0])
        for draft in (self._languages, self._media):
            draft.settle(self.tags)
        required = (terms.ENTRIES, terms.SENSES, terms.FORMS)
        drafts = [d for d in (*drafts, self._languages, self._media) if d.rows or d.component in required]
        present = {"", *(draft.component for draft in drafts)}
        for draft in drafts:
            draft.columns = [c if c.target in present else c._replace(target="") for c in draft.columns]
        metadata = {
            "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
            "dc:conformsTo": terms.TERMS + self.module,
            "dc:title": self.publication.name,
            "prov:wasGeneratedBy": [{"dc:title": terms.GENERATOR}],
            "dialect": {"commentPrefix": None},
            "tables": [draft.describe() for draft in drafts],
        }
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                f"{self.module}-metadata.json", json.dumps(metadata, ensure_ascii=False, indent=2)
            )
            for draft in drafts:
                draft.write(archive.open(FILES[draft.component], "w"))
            self._write_media(archive)

    def _add_medium(self, name: str, file: str, field: str) -> str:
        family = "audio" if field == "audio" else "image"
        guessed = mimetypes.guess_type(f"file{_suffix(name)}")[0] or "application/octet-stream"
        # A recording in a WebM or MP4 container is guessed to be a video.
        kind = guessed.replace("video", family)
        return self._media.add(file[:16], Name=name, Media_Type=kind, Download_URL=_path(name, file))

    def _write_media(self, archive: zipfile.ZipFile) -> None:
        if open_media := self.publication.open_media:
            for path, file in {_path(name, file): file for name, (file, _) in self._files.items()}.items():
                with open_media(file) as source, archive.open(path, "w") as target:
                    shutil.copyfileobj(source, target)


def _path(name: str, file: str) -> str:
    """Named by its hash, since a field's text can be any path."""
    return f"media/{file}{_suffix(name)}"


def _suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if re.fullmatch(r"\.[a-z0-9]{1,5}", suffix) else ""
