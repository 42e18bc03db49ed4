"""A long form as a few questions in view and named sections folded away."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from collection.managing.supplies import media
from collection.tasks.attachments import MAX_BYTES
from workbench.projects.pages import OperationForm


@dataclass(frozen=True)
class Section:
    title: str
    """Without one, it is not folded."""
    fields: list[forms.BoundField]

    @property
    def faulty(self) -> bool:
        return any(field.errors for field in self.fields)


class SectionedForm(OperationForm):
    page = "managing/form.html"
    layout: dict[str, str] = {}
    """Each section's title, and the names of its fields. Those that the form lacks are passed over."""

    def sections(self) -> list[Section]:
        found = (
            Section(title, [self[name] for name in names.split() if name in self.fields])
            for title, names in self.layout.items()
        )
        return [section for section in found if section.fields]

    def drop(self, *names: str) -> None:
        for name in names:
            self.fields.pop(name, None)


class RecordingField(forms.FileField):
    """A file, which the page's script can also fill from the microphone."""

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.FileInput({"accept": "audio/*,.webm,.m4a,.opus", "data-record": True})
        super().__init__(widget=widget, **kwargs)


def stored(upload: UploadedFile) -> str:
    return media.recording(upload.read(MAX_BYTES + 1), upload.name or "The recording")


def lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})
