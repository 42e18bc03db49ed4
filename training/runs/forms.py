from django import forms
from django.db.models import Count
from django.urls import reverse

from lexicon.corpus.models import Annotation, Sentence
from lexicon.dictionary.models import Entry
from training.runs import starting
from training.runs.models import Run
from training.spec.bases import DEFAULT_MODEL, SUGGESTED
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose, Split
from workbench.projects.pages import OperationForm


class StartForm(OperationForm):
    title = "Start a run"
    button = "Start"
    done = ""
    page = "runs/start.html"
    suggested = SUGGESTED

    recipe = forms.ChoiceField(
        choices=Run.Recipe.choices, widget=forms.RadioSelect, initial=Run.Recipe.DICTIONARY
    )
    task = forms.ChoiceField(choices=Annotation.Task.choices, required=False)
    model = forms.CharField(
        label="Base model",
        max_length=500,
        initial=DEFAULT_MODEL,
        widget=forms.TextInput({"list": "models", "spellcheck": "false"}),
        help_text="A BERT-like model's name on Hugging Face. Clear the box to see suggestions.",
    )
    minutes = forms.FloatField(
        label="Time budget, in minutes",
        initial=starting.DEFAULT_MINUTES,
        help_text="For the whole run, with its baseline and scoring. With little data it ends sooner.",
    )

    def holdings(self) -> list[tuple[str, int]]:
        """What a run would find, so that a researcher sees what is missing before they start one."""
        gate = Gate(self.request.person, Purpose.TRAIN, scoring=True)
        labelled = gate.filter(Annotation.objects.all()).values_list(
            "task", "sentence__writing_system__name", "split"
        )
        return [
            ("Dictionary entries with a gloss", gate.filter(Entry.objects.filter(glossed=True)).count()),
            ("Lines of text", gate.filter(Sentence.objects.filter(writing_system__own=True)).count()),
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
        if given["recipe"] == Run.Recipe.PRETRAIN:
            given["task"] = ""
        return reverse("admin:runs-page", args=[starting.start(**given, by=self.request.person).pk])
