from django import forms
from django.db.models import Count
from django.urls import reverse

from lexicon.corpus.models import Annotation, Sentence, Translation
from lexicon.dictionary.models import Entry
from lexicon.texts.models import Line
from training.runs import starting
from training.runs.models import Run
from training.spec.bases import DEFAULT_MODEL, DEFAULT_TRANSLATOR, SUGGESTED, SUGGESTED_TRANSLATORS
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose, Split, WritingSystem
from workbench.projects.pages import OperationForm


class StartForm(OperationForm):
    title = "Start a run"
    button = "Start"
    done = ""
    page = "runs/start.html"
    suggested = SUGGESTED | SUGGESTED_TRANSLATORS

    recipe = forms.ChoiceField(
        choices=Run.Recipe.choices, widget=forms.RadioSelect, initial=Run.Recipe.DICTIONARY
    )
    task = forms.ChoiceField(choices=Annotation.Task.choices, required=False)
    language = forms.ChoiceField(label="Writing system", required=False)
    gloss_language = forms.ChoiceField(label="Translates to and from", required=False)
    model = forms.CharField(
        label="Base model",
        max_length=500,
        required=False,
        widget=forms.TextInput({"list": "models", "spellcheck": "false"}),
        help_text=f"A model's name on Hugging Face. Left empty, it is {DEFAULT_MODEL}, "
        f"or for a translator {DEFAULT_TRANSLATOR}.",
    )
    minutes = forms.FloatField(
        label="Time budget, in minutes",
        initial=starting.DEFAULT_MINUTES,
        help_text="For the whole run, with its baseline and scoring. With little data it ends sooner.",
    )

    def prepare(self) -> None:
        for name, own in (("language", True), ("gloss_language", False)):
            choices = list(WritingSystem.objects.filter(own=own).values_list("tag", "name"))
            self.fields[name].choices = choices  # type: ignore[attr-defined]
            if len(choices) < 2:
                del self.fields[name]

    def holdings(self) -> list[tuple[str, int]]:
        """What a run would find, so that a researcher sees what is missing before they start one."""
        gate = Gate(self.request.person, Purpose.TRAIN, scoring=True)
        labelled = gate.filter(Annotation.objects.all()).values_list(
            "task", "sentence__writing_system__name", "split"
        )
        return [
            ("Dictionary entries with a gloss", gate.filter(Entry.objects.filter(glossed=True)).count()),
            ("Lines of text", gate.filter(Sentence.objects.filter(writing_system__own=True)).count()),
            (
                "Translated sentences",
                gate.filter(Translation.objects.all()).values("sentence__fingerprint").distinct().count(),
            ),
            ("Glossed sentences", gate.filter(Line.objects.filter(confirmed__gt=0)).count()),
            *(
                (
                    f"{Annotation.Task(task).label} in {language}: {Split(split).label.lower()} sentences",
                    count,
                )
                for task, language, split, count in labelled.annotate(Count("pk")).order_by("task", "split")
            ),
        ]

    def perform(self) -> str:
        given = self.cleaned_data
        if given["recipe"] != Run.Recipe.DICTIONARY:
            given["task"] = ""
        if given["recipe"] != Run.Recipe.TRANSLATOR:
            given["language"] = given["gloss_language"] = ""
        return reverse("admin:runs-page", args=[starting.start(**given, by=self.request.person).pk])
