"""Running the inbox and the outbox a step at a time, against the stand-in."""

import time
from datetime import timedelta

from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from collection.whatsapp import lines, receiving, sending, statuses
from collection.whatsapp.graph import Client
from collection.whatsapp.models import Chat, Message, Update


class Rig:
    def __init__(self, graph, owner, client):
        self.graph, self.owner, self.client = graph, owner, client
        self.url = reverse("whatsapp-webhook", args=[owner.project.slug])
        self.connect()

    def connect(self):
        graph = self.graph
        secrets = {"token": graph.token, "app_secret": graph.app_secret}
        self.line = lines.connect(number_id=graph.number_id, monthly_cap=1000, by=self.owner, **secrets)
        client = Client(graph.number_id, graph.token)
        self.receiver, self.sender = receiving.Receiver(self.line, client), sending.Sender(self.line, client)

    def post(self, updates, signature=None):
        body = updates if isinstance(updates, bytes) else self.graph.payload(updates)
        headers = {"X-Hub-Signature-256": self.graph.sign(body) if signature is None else signature}
        return self.client.post(self.url, body, "application/json", headers=headers).status_code

    def hear(self):
        """One round, as if every wait were over."""
        Update.objects.update(due_at=Now())
        while self.receiver.step():
            time.sleep(0.005)

    def send(self):
        """One round, as if every wait were over."""
        Message.objects.update(due_at=Now())
        self.sender.last.clear()
        self.sender.paused_until = 0
        while self.sender.step():
            time.sleep(0.005)

    def chat(self, hours=0):
        user = self.graph.person()
        user.wrote_at = time.time() - hours * 3600
        return user, Chat.objects.create(key=user.key, heard_at=timezone.now() - timedelta(hours=hours))

    def report(self, message, status, wamid=None, error=None):
        update = {"id": wamid or fresh(message).wamid, "status": status, "timestamp": "1700000000"}
        update |= {"recipient_user_id": message.chat.key, "biz_opaque_callback_data": str(message.token)}
        assert self.post([update | {"errors": [{"code": error}]}]) == 200
        statuses.apply()
        return fresh(message)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def ask(chat, text, **content):
    chat.question = Message.objects.create(chat=chat, content=content or {"text": text}, state={"step": text})
    chat.save(update_fields=["question"])
    return chat.question


def texts(user):
    return [message.text for message in user.received]
