import pytest

from collection.whatsapp import updates


def read(message, contacts=()):
    value = {"metadata": {"phone_number_id": "1"}, "contacts": list(contacts)}
    value["messages"] = [{"id": "m", "from": "254700", "timestamp": "1700000000", **message}]
    return updates.read({"entry": [{"changes": [{"value": value}]}]}, "1")[0]


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("text", {"body": "a\0b"}, ("text", "ab", "")),
        ("audio", {"id": "7"}, ("audio", "", "7")),
        ("document", {"id": "7", "mime_type": "audio/mpeg"}, ("audio", "", "7")),
        ("interactive", {"button_reply": {"id": "b"}}, ("tap", "b", "")),
        ("interactive", {"list_reply": {"id": "r"}}, ("tap", "r", "")),
        ("button", {"payload": "p", "text": "Go on"}, ("tap", "p", "")),
        ("document", {"id": "7", "mime_type": "application/pdf"}, ("other", "", "")),
        ("location", {"latitude": 1, "longitude": 2}, ("other", "", "")),
        ("edit", {"message": {"type": "text", "text": {"body": "a"}}}, ("other", "", "")),
        ("text", ["malformed"], ("other", "", "")),
        ("hologram", None, ("other", "", "")),
    ],
)
def test_each_kind(kind, content, expected):
    [arrival] = read({"type": kind, kind: content})
    assert (arrival.payload.kind, arrival.payload.text, arrival.payload.media) == expected


@pytest.mark.parametrize(
    "message",
    [{"type": "reaction"}, {"type": "revoke"}, {"type": "system"}, {"type": "text", "group_id": "g"}],
)
def test_some_get_no_reply(message):
    assert read(message) == []


def test_the_key_is_the_sender_s_id_or_else_their_number():
    contacts = [{"wa_id": "254799", "user_id": "KE.9"}, {"wa_id": "254700", "user_id": "KE.1"}]
    assert read({}, contacts)[0].key == "KE.1"
    assert read({"from_user_id": "KE.2"}, contacts)[0].key == "KE.2"
    assert read({}, [{"wa_id": "254700"}])[0].key == "254700"


def test_a_message_that_names_no_sender_is_not_given_to_one_of_several():
    contacts = [{"user_id": "KE.1"}, {"user_id": "KE.2"}]
    assert read({"from": ""}, contacts) == []
    assert read({"from": ""}, contacts[:1])[0].key == "KE.1"


@pytest.mark.parametrize("timestamp", ["", "soon", "9" * 30, "99999999999"])
def test_an_impossible_time_is_taken_as_now(timestamp):
    assert 2024 < read({"timestamp": timestamp})[0].at.year < 2200
