from copy import copy

from django import forms
from django.urls import reverse

from lexicon.dictionary.duplicates import merging
from lexicon.dictionary.models import Entry
from workbench.projects.pages import OperationForm


class MergeForm(OperationForm):
    """Its instance is the two entries."""

    title, button, page = "Merge two entries", "Merge", "dictionary/merge.html"
    done = "Merged. You can undo it on the Duplicates page."

    stays = forms.TypedChoiceField(choices=[(0, "First"), (1, "Second")], coerce=int)
    first_version = forms.IntegerField()
    second_version = forms.IntegerField()

    def perform(self) -> str:
        entries: list[Entry] = [copy(entry) for entry in self.instance]
        entries[0].version = self.cleaned_data["first_version"]
        entries[1].version = self.cleaned_data["second_version"]
        stays = entries.pop(self.cleaned_data["stays"])
        merging.merge(stays, entries[0], by=self.request.person)
        return reverse("duplicates") if "offered" in self.request.GET else reverse("entry", args=[stays.uuid])
