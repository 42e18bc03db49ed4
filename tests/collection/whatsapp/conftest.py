"""A line on the stand-in, and a conversation that only listens."""

import pytest

from collection.whatsapp import inbox
from tests.collection.whatsapp.graph_server import Graph
from tests.collection.whatsapp.rig import Rig


@pytest.fixture
def rig(committed, client, settings):
    with Graph() as graph:
        settings.WHATSAPP_API = graph.address
        graph.templates["kusanya_waiting", "en"] = "Something is waiting."
        yield Rig(graph, committed.owner, client)
        assert graph.broken == []


@pytest.fixture
def heard(monkeypatch):
    found = []

    def hear(chat, message):
        assert message.text != "poison"
        found.append(message)

    monkeypatch.setattr(inbox, "hear", hear)
    return found
