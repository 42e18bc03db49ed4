from django import forms
from django.urls import reverse

from collection.joining import invitations, phones
from collection.tasks.models import Campaign
from workbench.projects.forms import RowField
from workbench.projects.models import Dialect
from workbench.projects.pages import OperationForm
from workbench.projects.roles import DUTIES, Role


class InvitationForm(OperationForm):
    title = "Invite people"
    intro = "One code serves a whole group. Each person joins with a name and a PIN, and needs no e-mail."
    button = "Make the code"
    done = ""

    role = forms.ChoiceField(
        label="They join as",
        choices=[(role.value, f"{role.label}: {DUTIES[role]}") for role in (Role.CONTRIBUTOR, Role.REVIEWER)],
        widget=forms.RadioSelect,
        initial=Role.CONTRIBUTOR,
    )
    dialect = RowField(Dialect, required=False, empty_label="Each person chooses")
    campaigns = forms.ModelMultipleChoiceField[Campaign](
        None,
        label="Add them to",
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="These campaigns are for chosen people. The others are open to everyone who joins.",
    )
    most_uses = forms.IntegerField(
        label="How many can join",
        min_value=1,
        max_value=100_000,
        required=False,
        help_text="Empty for any number.",
    )
    days = forms.IntegerField(
        label="Days that it works", min_value=1, max_value=invitations.MAX_DAYS, initial=30
    )

    def prepare(self) -> None:
        if chosen := Campaign.objects.filter(restricted=True, open=True).order_by("-pk"):
            self.fields["campaigns"].queryset = chosen  # type: ignore[attr-defined]
        else:
            del self.fields["campaigns"]

    def perform(self) -> str:
        invitation = invitations.make(**self.cleaned_data, by=self.request.person)
        return reverse("code", args=[invitation.pk])


class OwnPhoneForm(OperationForm):
    title = "Your phone"
    intro = "A code lets your phone in as you, to work and review with or without a signal."
    button = "Make my code"
    done = ""

    lost = forms.BooleanField(label="I lost a phone: shut out my phones and my old PIN now", required=False)

    def perform(self) -> str:
        person = self.request.person
        return reverse("code", args=[phones.restore(person, **self.cleaned_data, by=person).pk])
