"""The part of an invitation's page that joins by chat."""

from typing import Any
from urllib.parse import quote

import segno
from django import template

from collection.joining.models import Invitation
from collection.whatsapp.conversation.talk import mark
from collection.whatsapp.models import Line

register = template.Library()


@register.inclusion_tag("whatsapp/invitation.html")
def by_whatsapp(invitation: Invitation) -> dict[str, Any]:
    """A chat takes no scribe's code, and no spent one."""
    if invitation.scribed or invitation.spent or (line := Line.objects.first()) is None:
        return {}
    message = f"{mark()}join {invitation}"
    link = f"https://wa.me/{line.number}?text={quote(message, safe='')}"
    qr = segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff")
    return {"number": line.number, "message": message, "link": link, "qr": qr}
