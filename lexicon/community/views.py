"""The pages inside a project on which its site is opened and tokens are made."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from lexicon.community import tokens
from lexicon.community.models import Site
from lexicon.community.site import opening
from workbench.errors import Refusal
from workbench.projects import addresses
from workbench.projects.gate import Gate, granted
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Purpose
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission


class SiteForm(OperationForm):
    title = "Dictionary site"
    intro = "A read-only dictionary of your reviewed entries, made for phones."
    page = "community/opening.html"

    audience = forms.ChoiceField(label="Open to", choices=Site.Audience.choices, widget=forms.RadioSelect)
    about = forms.CharField(
        label="Introduction",
        help_text="Shown on its first page: who made it, and whom to tell about a mistake.",
        required=False,
        max_length=opening.MAX_ABOUT,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )

    def prepare(self) -> None:
        self.initial = {"audience": self.instance.audience, "about": self.instance.about}

    def perform(self) -> None:
        opening.open_to(**self.cleaned_data, by=self.request.person)


class TokenForm(OperationForm):
    name = forms.CharField(label="What it is for", max_length=tokens.MAX_NAME)
    writes = forms.BooleanField(label="Let it create, change and delete entries too", required=False)

    def prepare(self) -> None:
        if not self.request.person.can(Permission.CURATE):
            del self.fields["writes"]


def site_settings(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.GOVERN)
    return form_page(
        request,
        SiteForm(request, opening.present()),
        address=addresses.link(request, reverse("site", args=[request.person.project.slug])),
        in_force=granted(None, Purpose.PUBLISH),
        max_counted=opening.MAX_COUNTED,
        publishable=opening.publishable(by=request.person),
    )


def token_list(request: ProjectRequest) -> HttpResponse:
    """A new secret is put in this answer alone, never in a session or a redirect."""
    form, secret = TokenForm(request), ""
    if form.is_valid():
        try:
            secret = tokens.make(**form.cleaned_data, by=request.person)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "secret": secret,
        "allowed": Gate(request.person, Purpose.TAKE_OUT).is_open,
        "tokens": tokens.managed_by(request.person).select_related("person").order_by("-pk"),
        "api": addresses.link(request, reverse("api:api-root")),
    }
    return render(request, "community/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke_token(request: ProjectRequest, pk: int) -> HttpResponse:
    tokens.revoke(get_object_or_404(tokens.managed_by(request.person), pk=pk), by=request.person)
    messages.success(request, "The token is revoked.")
    return redirect("tokens")
