from typing import Any

from django.contrib import admin
from django.db.models import Max, Q
from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from collection.joining.forms import InvitationForm
from collection.joining.models import Invitation
from workbench.projects.admin import PersonAdmin
from workbench.projects.admin_site import ProjectAdmin, site
from workbench.projects.models import Person
from workbench.projects.roles import Permission

site.unregister(Person)


@admin.register(Person, site=site)
class PersonWithPhoneAdmin(PersonAdmin):
    list_display = [*PersonAdmin.list_display, "phone_last_seen"]

    def get_queryset(self, request: Any) -> Any:
        own = Q(keys__scribe=None, keys__session="")
        return super().get_queryset(request).annotate(phone_seen=Max("keys__seen_at", filter=own))

    def phone_last_seen(self, row: Any) -> object:
        return timezone.localdate(row.phone_seen) if row.phone_seen else "has not joined"


@admin.register(Invitation, site=site)
class InvitationAdmin(ProjectAdmin):
    section, title, permission = "invitations", "Invitations", Permission.COORDINATE
    intro = "Codes that let people join from their phones."
    empty = "Invite people, and give them the code, its link or its printed page."
    add_form = InvitationForm
    list_display = ["invitation", "role", "dialect", "joined", "state"]
    list_select_related = ["dialect"]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).filter(person=None)

    def invitation(self, row: Invitation) -> str:
        return format_html('<a href="{}">{}</a>', reverse("code", args=[row.pk]), row)

    def joined(self, row: Invitation) -> str:
        return f"{row.uses:,} of {row.most_uses:,}" if row.most_uses else f"{row.uses:,}"

    def state(self, row: Invitation) -> str:
        if row.revoked_at:
            return "revoked"
        if row.expires_at <= timezone.now():
            return "expired"
        return f"{'full' if row.spent else 'open'} until {date(timezone.localtime(row.expires_at), 'j F Y')}"
