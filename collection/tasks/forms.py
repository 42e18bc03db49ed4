from uuid import uuid4

from django import forms
from django.urls import reverse

from collection.tasks import campaigns, review
from collection.tasks.kinds import KINDS
from collection.tasks.submitting import Submission, submit
from workbench.errors import Refusal
from workbench.projects.forms import RowField
from workbench.projects.models import Channel, WritingSystem
from workbench.projects.pages import OperationForm


class CampaignForm(OperationForm):
    title = "Open a campaign"
    button = "Open it"
    done = "The campaign is open: contributors now see its tasks."

    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(
        label="Task", choices=[(key, kind.label) for key, kind in KINDS.items()], widget=forms.RadioSelect
    )
    prompts = forms.CharField(
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="The words or sentences to ask for, one a line.",
    )
    prompt_language = RowField(WritingSystem, {"own": False}, label="Language of the prompts")
    writing_system = RowField(WritingSystem, {"own": True}, label="Language of the answers")
    answers_wanted = forms.IntegerField(
        label="Answers wanted for each prompt", min_value=1, max_value=100, initial=1
    )
    instructions = forms.CharField(max_length=1000, required=False)

    def perform(self) -> None:
        given = self.cleaned_data.copy()
        given |= {"title": given.pop("name"), "prompts": given["prompts"].split("\n")}
        campaigns.start(**given, by=self.request.person)


class CampaignChangeForm(OperationForm):
    name = forms.CharField(max_length=100)
    instructions = forms.CharField(max_length=1000, required=False)
    open = forms.BooleanField(label="Give out its tasks", required=False)

    def prepare(self) -> None:
        self.title = self.instance.title
        self.initial = forms.model_to_dict(self.instance) | {"name": self.title}

    def perform(self) -> None:
        given = self.cleaned_data.copy()
        campaigns.change(self.instance, title=given.pop("name"), **given, by=self.request.person)


class AnswerForm(OperationForm):
    """The steps of one assignment's task."""

    done = "Thank you. Your answer was sent."
    page = "tasks/contribute.html"

    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    def prepare(self) -> None:
        campaign = self.instance.prompt.campaign
        self.steps = KINDS[campaign.kind].steps
        as_typed = {
            "autocomplete": "off",
            "autocapitalize": "off",
            "autocorrect": "off",
            "spellcheck": "false",
        }
        attrs = {"lang": campaign.writing_system.tag, "dir": "auto", "class": "language", **as_typed}
        for step in self.steps:
            self.fields[step.name] = forms.CharField(
                label=step.question.format(language=campaign.writing_system.name),
                required=False,
                widget=forms.Textarea({"rows": step.rows, **attrs})
                if step.rows > 1
                else forms.TextInput(attrs),
            )
        self.fields[self.steps[0].name].widget.attrs["autofocus"] = True

    def perform(self) -> None:
        answer = {step.name: self.cleaned_data[step.name] for step in self.steps}
        if "skip" in self.data:
            answer, self.done = {}, ""
        submission = Submission(self.cleaned_data["id"], self.instance.pk, answer)
        [receipt] = submit([submission], by=self.request.person, channel=Channel.WEB)
        if receipt.error:
            raise Refusal(receipt.error)


class DecisionForm(OperationForm):
    page = "tasks/review.html"

    reason = forms.CharField(
        label="If you reject it, why?",
        help_text="The contributor sees this.",
        max_length=review.MAX_REASON,
        required=False,
    )

    def perform(self) -> str:
        if "accept" in self.data:
            review.accept(self.instance, by=self.request.person)
            self.done = "Accepted. It is now part of the project's record."
        else:
            review.reject(self.instance, self.cleaned_data["reason"], by=self.request.person)
            self.done = "Rejected. The contributor will see your reason."
        return f"{reverse('review')}?after={self.instance.pk}"
