"""The choices that translating a text and translating a file share."""

from typing import Any, cast

from django import forms

from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from training.prompting.tasks import Task
from training.translating import chat_models
from training.translating.models import ChatModel
from workbench.projects.models import WritingSystem
from workbench.projects.pages import OperationForm


class ChoosingForm(OperationForm):
    """A choice with one option is hidden. Outside models are offered only to those who may use them."""

    tasks: tuple[Task, ...] = tuple(Task)
    done = ""

    task = forms.TypedChoiceField(coerce=Task, initial=Task.FROM.value)
    system = forms.ChoiceField(label="Writing system", required=False)
    glossed_in = forms.ChoiceField(label="Other language", required=False)
    model = forms.ChoiceField(required=False)

    def prepare(self) -> None:
        person, systems = self.request.person, list(WritingSystem.objects.defer("ldml"))
        own, others = ([(row.tag, row.name) for row in systems if row.own == side] for side in (True, False))
        ours, theirs = own[0][1], others[0][1] if len(others) == 1 else "another language"
        labels = {Task.FROM: f"Translate {ours} into {theirs}", Task.INTO: f"Translate {theirs} into {ours}"}
        self.models = chat_models.usable(person)
        self.barred = ChatModel.objects.count() - len(self.models)
        self._offer("task", [(task.value, labels.get(task, task.label)) for task in self.tasks])
        self._offer("system", own)
        self._offer("glossed_in", others)
        self._offer(
            "model",
            [*map(chat_models.choice, self.models), (chat_models.EMBEDDED, "Kusanya’s own translator")],
        )
        first = self.models[0] if self.models and self.models[0].is_default else chat_models.EMBEDDED
        self.initial = {"model": str(first), **self.initial}

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = cast(Any, self.fields[name])
        field.choices = choices
        if len(choices) < 2:
            field.widget = forms.HiddenInput()

    def chosen(self) -> tuple[Task, Pair, ChatModel | None]:
        given = self.cleaned_data
        pair = evidence.pair_of(self.request.person.project, given["system"], given["glossed_in"])
        return given["task"], pair, chat_models.named(given["model"] or chat_models.EMBEDDED)
