"""Setting a number up, and watching what it sends."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Count
from django.db.models.functions import Now
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from collection.whatsapp import graph, inbox, lines, notices, outbox
from collection.whatsapp.models import Line, Message
from workbench.projects import addresses
from workbench.projects.gate import granted
from workbench.projects.middleware import ProjectRequest
from workbench.projects.models import Grant
from workbench.projects.pages import OperationForm, form_page
from workbench.projects.roles import Permission
from workbench.projects.sources import WHATSAPP_LIMIT

FAILURES_COUNTED = timedelta(days=7)


def _secret(label: str, help_text: str, *, required: bool = True) -> forms.CharField:
    """A password field, which a refused form does not fill in again."""
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def _cap() -> forms.IntegerField:
    return forms.IntegerField(
        label="Most messages a month",
        help_text="Meta bills for messages. At the cap, answers are still taken, and replies wait.",
        min_value=0,
        max_value=lines.MOST_A_MONTH,
        initial=1000,
    )


class ConnectForm(OperationForm):
    title = "Connect a WhatsApp number"
    intro = "The token is tested with Meta. It and the secret are stored encrypted, and never shown again."
    button = "Test and connect"
    done = "Meta accepts the token. Now give it the webhook's address and verify token."

    number_id = forms.CharField(label="Phone number ID", help_text="Under WhatsApp, API Setup.")
    token = _secret("Access token", "A system user's permanent token. The one on API Setup soon expires.")
    app_secret = _secret("App secret", "Under App settings, Basic. It proves that messages come from Meta.")
    monthly_cap = _cap()

    def perform(self) -> None:
        lines.connect(**self.cleaned_data, by=self.request.person)


class RenewForm(OperationForm):
    title = "Change the access token"
    button = "Test and save"
    done = "Meta accepts the token. Messages that wait will now be sent."

    token = _secret("Access token", "A system user's permanent token.")
    app_secret = _secret("App secret", "Leave it empty to keep the present one.", required=False)

    def perform(self) -> None:
        lines.renew(self.instance, **self.cleaned_data, by=self.request.person)


class CapForm(OperationForm):
    page = "whatsapp/line.html"
    button = "Set the cap"

    monthly_cap = _cap()

    def prepare(self) -> None:
        self.initial["monthly_cap"] = self.instance.monthly_cap

    def perform(self) -> None:
        lines.set_cap(self.instance, **self.cleaned_data, by=self.request.person)


class DisconnectForm(OperationForm):
    title = "Disconnect WhatsApp"
    intro = (
        "The token and secret are forgotten, messages that wait are dropped, and no more are taken. "
        "People, their work and their pay stay."
    )
    button = "Disconnect"
    done = "WhatsApp is disconnected. Remove the webhook and revoke the token at Meta too."

    def perform(self) -> None:
        lines.disconnect(self.instance, by=self.request.person)


def overview(request: ProjectRequest) -> HttpResponse:
    person = request.person
    person.require(Permission.COORDINATE)
    context: dict[str, Any] = {
        "is_owner": person.can(Permission.GOVERN),
        "reachable": bool(settings.PUBLIC_URL),
        "templates": notices.to_register(),
        "limit": WHATSAPP_LIMIT,
        "lifted": granted(None, Grant.WHATSAPP),
    }
    if (line := Line.objects.first()) is None:
        return render(request, CapForm.page, context)
    webhook = reverse("whatsapp-webhook", settings.ROOT_URLCONF, args=[person.project.slug])
    real = Message.objects.filter(chat__simulator=None)
    failed = real.filter(status=Message.Status.FAILED, created_at__gt=Now() - FAILURES_COUNTED)
    errors = dict(failed.values_list("error").annotate(Count("pk")).order_by("error"))
    context |= {
        "line": line,
        "trouble": lines.trouble(line),
        "webhook": addresses.link(request, webhook),
        "sent": outbox.sent_this_month(),
        "waiting": real.filter(status=Message.Status.QUEUED).count(),
        "failed": sum(errors.values()),
        "errors": errors,
        "unread": inbox.count_set_aside(),
        "template_missing": graph.NO_TEMPLATE in errors,
    }
    return form_page(request, CapForm(request, line), **context)


@sensitive_post_parameters()
def connect(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.GOVERN)
    line = Line.objects.first()
    return form_page(request, RenewForm(request, line) if line else ConnectForm(request), reverse("whatsapp"))


def disconnect(request: ProjectRequest) -> HttpResponse:
    request.person.require(Permission.GOVERN)
    return form_page(request, DisconnectForm(request, get_object_or_404(Line)), reverse("whatsapp"))
