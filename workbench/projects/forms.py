"""Forms for projects, people, languages, consent and grants."""

from typing import Any

from django import forms
from django.urls import reverse

from workbench.errors import Refusal
from workbench.projects import consents, erasure, grants, languages, people, projects, sources, uses
from workbench.projects.models import Dialect, Grant, Person, WritingSystem
from workbench.projects.pages import OperationForm
from workbench.projects.roles import DUTIES, Role
from workbench.writing import tags

TAG_HELP = "A BCP 47 tag such as wo or bm-Nkoo. For a language with no code, use qaa-x-name."


class RowField(forms.ModelChoiceField[Any]):
    """A choice of rows, read anew for each form from the present project. Hidden when there are none."""

    def __init__(self, model: Any, where: dict[str, Any] | None = None, **kwargs: Any) -> None:
        self.model, self.where = model, where or {}
        if kwargs.get("required", True):
            kwargs["empty_label"] = None
        super().__init__(None, **kwargs)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        field = super().__deepcopy__(memo)
        field.queryset = self.model.objects.filter(**self.where)
        if not self.required and not field.queryset.exists():
            field.widget = forms.HiddenInput()
        return field


class NewProjectForm(OperationForm):
    title = "New project"
    button = "Create the project"
    done = "The project is ready."

    name = forms.CharField(max_length=projects.MAX_NAME)
    slug = forms.CharField(label="Short name", help_text="For addresses and commands, such as wolof.")
    language = forms.CharField(help_text=TAG_HELP)
    gloss_languages = forms.CharField(
        help_text="The tags of the languages that meanings and translations are written in, such as fr en."
    )

    def perform(self) -> str:
        given = self.cleaned_data
        given["gloss_languages"] = given["gloss_languages"].replace(",", " ").split()
        return projects.create(**given, by=self.request.user).project.get_absolute_url()


class SettingsForm(OperationForm):
    title = "Settings"
    page = "projects/settings.html"

    name = forms.CharField(label="Project name", max_length=projects.MAX_NAME)
    approvals_needed = forms.IntegerField(
        min_value=1, help_text="How many owners must approve before data or a model leaves the project."
    )

    def prepare(self) -> None:
        self.initial = forms.model_to_dict(self.request.person.project)

    def perform(self) -> None:
        projects.configure(**self.cleaned_data, by=self.request.person)


class PersonForm(OperationForm):
    title = "Add a person"
    page = "projects/person.html"

    name = forms.CharField(max_length=100)
    roles = forms.MultipleChoiceField(
        choices=[(role.value, f"{role.label}: {DUTIES[role]}") for role in Role],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        initial=[Role.CONTRIBUTOR],
        help_text="With no role, they have no access. Above reviewer, a new role needs a new link.",
    )
    dialect = RowField(Dialect, required=False, empty_label="Not stated")

    def prepare(self) -> None:
        if self.instance:
            self.title, self.initial = self.instance.name, forms.model_to_dict(self.instance)
            self.consent, self.models = consents.current(self.instance), uses.models(self.instance)
            self.erased = self.instance.erased_at and erasure.finished(self.instance)

    def perform(self) -> str:
        person = people.save(self.instance or Person(), **self.cleaned_data, by=self.request.person)
        return reverse("admin:people-page", args=[person.pk])


class WritingSystemForm(OperationForm):
    title = "Add a writing system"

    tag = forms.CharField(help_text=TAG_HELP)
    own = forms.TypedChoiceField(
        label="It writes",
        choices=[(True, "The project's language"), (False, "A gloss language")],
        coerce=lambda choice: choice == "True",
        widget=forms.RadioSelect,
        initial=True,
    )
    name = forms.CharField(max_length=100, required=False)

    def prepare(self) -> None:
        if system := self.instance:
            self.title = system.name
            self.initial = forms.model_to_dict(system)
            self.fields["tag"].disabled = self.fields["own"].disabled = True

    def perform(self) -> None:
        given = self.cleaned_data
        if not self.instance and WritingSystem.objects.filter(tag=tags.clean(given["tag"])).exists():
            raise Refusal(
                f"The project already has the writing system {given['tag']}: change it from the list."
            )
        languages.describe(**given, by=self.request.person)


class DialectForm(OperationForm):
    title = "Add a dialect"

    name = forms.CharField(max_length=projects.MAX_NAME)

    def prepare(self) -> None:
        if self.instance:
            self.title = self.initial["name"] = self.instance.name

    def perform(self) -> None:
        languages.save_dialect(self.instance or Dialect(), **self.cleaned_data, by=self.request.person)


class GrantForm(OperationForm):
    title = "Grant a use"
    intro = "A grant never overrides a speaker's consent."
    button = "Approve"
    done = "Your approval is recorded."

    purpose = forms.ChoiceField(
        choices=Grant.PURPOSES,
        widget=forms.RadioSelect,
        help_text=f"{sources.WHATSAPP_LIMIT} Lift that limit only if the terms that you hold allow it.",
    )
    person = RowField(Person, {"erased_at": None}, label="To", required=False, empty_label="The whole team")

    def perform(self) -> None:
        grants.approve(**self.cleaned_data, by=self.request.person)


class GrantDecisionForm(OperationForm):
    button = "Record my decision"

    decision = forms.ChoiceField(
        choices=[("approve", "Approve it"), ("revoke", "Revoke it")], widget=forms.RadioSelect
    )

    def prepare(self) -> None:
        self.title = str(self.instance)

    def perform(self) -> None:
        if self.cleaned_data["decision"] == "approve":
            grants.approve(self.instance.purpose, self.instance.person, by=self.request.person)
        else:
            grants.revoke(self.instance, by=self.request.person)
