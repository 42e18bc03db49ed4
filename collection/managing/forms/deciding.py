"""Deciding on one answer, through the same steps as a review on a phone."""

from django import forms

from collection.managing import wording
from collection.managing.forms.sections import SectionedForm
from collection.tasks import deciding, verdicts
from collection.tasks.steps import Step


class DecideForm(SectionedForm):
    title = "Decide on an answer"
    button = "Decide"
    done = "Decided."
    page = "managing/deciding.html"

    def prepare(self) -> None:
        steps = verdicts.steps(wording.steps(self.instance), self.instance.answer)
        self.fields = {step.name: self._field(step) for step in steps}
        self.layout = {"": " ".join(self.fields)}

    def _field(self, step: Step) -> forms.Field:
        """Which steps must be filled in is for the operation to say."""
        campaign = self.instance.campaign
        attrs = {"data-when": " ".join(step.when)} if step.when else {}
        field: forms.Field
        if step.type == "choice":
            choices = [(choice.value, choice.say or choice.value) for choice in step.choices]
            widget = forms.Select if step.label else forms.RadioSelect
            field = forms.ChoiceField(choices=choices, widget=widget(attrs))
        else:
            if step.language:
                attrs |= {
                    "lang": wording.system(step, campaign).tag,
                    "class": "language",
                    "spellcheck": "false",
                }
            box = forms.Textarea({"rows": step.lines}) if step.lines > 1 else forms.TextInput()
            box.attrs |= attrs | {"dir": "auto"}
            field = forms.CharField(widget=box)
        field.label, field.initial, field.required = (
            wording.label(step, campaign),
            step.initial,
            not step.when,
        )
        return field

    def perform(self) -> None:
        vote = {name: value.replace("\r\n", "\n") for name, value in self.cleaned_data.items()}
        deciding.decide(self.instance, vote, by=self.request.person)
