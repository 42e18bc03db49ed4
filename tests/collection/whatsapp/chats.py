"""Someone in a chat, with no platform in between."""

from datetime import timedelta
from uuid import uuid4

import msgspec
from django.utils import timezone

from collection.joining import invitations
from collection.whatsapp.conversation.hearing import hear
from collection.whatsapp.models import Chat, Message
from collection.whatsapp.shapes import Content, Heard


class Speaker:
    def __init__(self, bench):
        self.bench, self.chat = bench, Chat.objects.create(key=f"KE.{uuid4().hex}")
        self.replies, self.clock = [], timezone.now()

    @property
    def person(self):
        return Chat.objects.get(pk=self.chat.pk).person

    @property
    def last(self):
        return self.replies[-1]

    def send(self, text="", *, kind="text", quoting=None, seconds=5, deliver=True, **more):
        """Returns the text of all that came back."""
        at = self.clock + timedelta(seconds=seconds)
        self.clock = max(self.clock, at)
        received = timezone.now() + timedelta(seconds=5)
        hear(
            self.chat.pk,
            Heard(uuid4().hex, at, received, kind, text, quoted=quoting.wamid if quoting else "", **more),
        )
        new = list(self.chat.messages.filter(status="queued").order_by("pk")) if deliver else []
        for message in new:
            message.status, message.wamid, message.sent_at = "sent", uuid4().hex, timezone.now()
        Message.objects.bulk_update(new, ["status", "wamid", "sent_at"])
        self.replies = new or self.replies
        return "\n".join(message.content.get("text", "") for message in new)

    def tap(self, label, on=None):
        rows = msgspec.convert((on or self.last).content, Content).rows
        [row] = [row for row in rows if label in (row.title, row.description)]
        return self.send(row.id, kind="tap")

    def join(self, name, purposes=("Yes", "No", "No"), **invited):
        code = invitations.make(role="contributor", days=1, by=self.bench.owner, **invited).code
        if "joined already" in self.send(f"/join {code}"):
            self.tap("I am new here")
        self.tap("English")
        self.send(name)
        self.tap("I agree")
        return [self.tap(choice) for choice in purposes][-1]
