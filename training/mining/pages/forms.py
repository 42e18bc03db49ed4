"""Starting a search. A choice with one option is hidden."""

from typing import Any

from django import forms
from django.urls import reverse

from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from training.mining import aligning, encoders, pairs, words
from workbench.errors import Refusal
from workbench.projects.models import WritingSystem
from workbench.projects.pages import OperationForm


class SearchForm(OperationForm):
    done = ""

    system = forms.ChoiceField(label="Writing system", required=False)
    glossed_in = forms.ChoiceField(label="Other language", required=False)

    def prepare(self) -> None:
        systems = list(WritingSystem.objects.defer("ldml"))
        for name, own in (("system", True), ("glossed_in", False)):
            self.offer(name, [(row.tag, row.name) for row in systems if row.own == own])
        try:
            self.usual: Pair | None = evidence.main_pair(self.request.person.project)
        except Refusal:
            self.usual = None
        else:
            self.initial.update(system=self.usual.system.tag, glossed_in=self.usual.glossed_in.tag)

    def offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field: Any = self.fields[name]
        field.choices = choices
        if len(choices) < 2:
            field.widget = forms.HiddenInput()

    @property
    def pair(self) -> Pair:
        given = self.cleaned_data
        return evidence.pair_of(self.request.person.project, given["system"], given["glossed_in"])


class WordsForm(SearchForm):
    title = "Proposed words"
    intro = "Meanings for words that are in your text and not in your dictionary."
    button = "Propose words"

    most = forms.IntegerField(
        label="How many of the commonest words",
        initial=words.USUAL_WORDS,
        min_value=1,
        max_value=words.MOST_WORDS,
    )
    vectors = forms.FileField(
        label="Ready word vectors of the other language",
        required=False,
        help_text=f"Optional: a .vec file as fastText publishes them, up to {words.MAX_UPLOAD // 10**6} MB. "
        "Only its first lines are read, so you can cut it short.",
    )

    def perform(self) -> None:
        words.start(
            self.pair, self.cleaned_data["most"], self.cleaned_data["vectors"], by=self.request.person
        )


class EncoderForm(SearchForm):
    encoder = forms.ChoiceField(
        required=False,
        help_text="A model helps as far as it knows the language, and takes much longer. "
        "A base model is downloaded the first time.",
    )

    def prepare(self) -> None:
        super().prepare()
        self.offer("encoder", encoders.choices(self.request.person))
        self.initial["encoder"] = encoders.usual(self.request.person)


class PairsForm(EncoderForm):
    title = "Mined pairs"
    intro = "Translations, found among the sentences of both languages that have none."
    button = "Mine pairs"

    def perform(self) -> None:
        pairs.start(self.pair, self.cleaned_data["encoder"], by=self.request.person)


class AlignForm(EncoderForm):
    title = "Alignment"
    intro = (
        "Shows which words of a pair say the same, and carries the translation’s tags, names and tree across."
    )
    button = "Align this pair"
    field_order = ["text", "translation"]

    text = forms.CharField(
        label="A sentence",
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "class": "language"}),
    )
    translation = forms.CharField(
        label="Its translation", required=False, widget=forms.Textarea({"rows": 2, "dir": "auto"})
    )

    def perform(self) -> str:
        given = self.cleaned_data
        one = None if "every" in self.data else aligning.Asked(given["text"], given["translation"])
        search = aligning.start(self.pair, one, given["encoder"], by=self.request.person)
        return reverse("alignment", args=[search.pk])
