from django import forms
from django.urls import reverse

from lexicon.corpus.models import Document
from lexicon.dictionary.editing import VISIBILITIES
from lexicon.texts import documents
from workbench.projects.forms import RowField
from workbench.projects.models import Dialect, Visibility, WritingSystem
from workbench.projects.pages import OperationForm, number

ANY_DIRECTION = {"dir": "auto"}


class TextForm(OperationForm):
    name = forms.CharField(label="Title", max_length=1000, widget=forms.TextInput(ANY_DIRECTION))
    dialect = RowField(Dialect, required=False)
    visibility = forms.ChoiceField(
        label="Who sees it",
        choices=list(VISIBILITIES.items()),
        initial=Visibility.MEMBERS,
        help_text="A speaker's sentences are never shown more widely than they were given.",
    )


class NewTextForm(TextForm):
    button = "Create the text"
    done = ""
    page = "interlinear/new.html"

    writing_system = RowField(WritingSystem, {"own": True})
    gloss_language = RowField(WritingSystem, {"own": False}, label="Glossed in")

    def document(self) -> Document:
        columns = ("dialect", "visibility", "writing_system", "gloss_language")
        return Document(
            title=self.cleaned_data["name"], **{name: self.cleaned_data[name] for name in columns}
        )


class PastedForm(NewTextForm):
    title = "New text"
    field_order = ["name", "pasted", "split"]

    pasted = forms.CharField(
        label="Sentences",
        widget=forms.Textarea(ANY_DIRECTION | {"class": "language", "spellcheck": "false"}),
        help_text="A line can have a translation after a tab, as two columns copied from a spreadsheet do. "
        f"Up to {documents.MOST_LINES:,} sentences.",
    )
    split = forms.BooleanField(
        label="Split lines that have no translation into sentences", initial=True, required=False
    )

    def is_multipart(self) -> bool:
        """Sent the other way, a letter outside ASCII takes three times as much of a request's limit."""
        return True

    def perform(self) -> str:
        given = self.cleaned_data
        made = documents.from_pasted(
            self.document(), given["pasted"], split=given["split"], by=self.request.person
        )
        return reverse("text", args=[made.pk])


class GatheredForm(NewTextForm):
    title = "New text from the project's sentences"
    intro = (
        "It takes the oldest accepted sentences that no text holds yet, with their translations. "
        "Each still rests on its speaker's and translator's consent."
    )
    field_order = ["name", "most", "speakers_only"]

    most = forms.IntegerField(
        label="How many at most", min_value=1, max_value=documents.MOST_LINES, initial=100
    )
    speakers_only = forms.BooleanField(
        label="Only those that speakers gave, and none from files", required=False
    )

    def prepare(self) -> None:
        self.fields["dialect"].help_text = "If you choose one, only its sentences are taken."

    def perform(self) -> str:
        given = {name: self.cleaned_data[name] for name in ("most", "speakers_only")}
        made = documents.from_sentences(self.document(), **given, by=self.request.person)
        return reverse("text", args=[made.pk])


class SettingsForm(TextForm):
    title = "Settings of the text"
    page = "interlinear/settings.html"

    version = forms.IntegerField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        text = self.instance
        self.initial = {"name": text.title, "dialect": text.dialect_id}
        self.initial |= {"visibility": text.visibility, "version": text.version}
        levels = VISIBILITIES | {text.visibility: text.get_visibility_display()}
        self.fields["visibility"].choices = list(levels.items())  # type: ignore[attr-defined]
        if self.is_bound:  # Once they have been told of someone else's change, saving again overrules it.
            self.seen = self.data.get("version")
            self.data["version"] = str(text.version)  # type: ignore[index]

    def perform(self) -> None:
        given, self.instance.version = self.cleaned_data, number(self.seen)
        columns = {"title": given["name"], "dialect": given["dialect"], "visibility": given["visibility"]}
        documents.describe(self.instance, **columns, by=self.request.person)
