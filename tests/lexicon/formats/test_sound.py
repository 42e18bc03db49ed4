import random

import pytest

from lexicon.formats.sound import listen
from tests.sounds import CODECS, sound
from workbench.errors import Refusal


@pytest.mark.parametrize("container", CODECS)
@pytest.mark.parametrize(
    ("loudness", "silent", "clipped"),
    [(0.3, False, False), (0.02, False, False), (0.001, True, False), (3, False, True)],
)
def test_what_phones_record_is_measured(container, loudness, silent, clipped):
    heard = listen(sound(2, loudness=loudness, container=container), most_seconds=60)
    assert heard == (pytest.approx(2, abs=0.1), silent, clipped)


@pytest.mark.parametrize(
    "content",
    [b"", b"text", b"\x89PNG\r\n\x1a\n" + bytes(99), b"ffconcat version 1.0\nfile a.wav\n", sound()[:200]],
)
def test_anything_else_is_refused(content):
    with pytest.raises(Refusal, match="not a recording"):
        listen(content, most_seconds=60)


def test_a_long_one_is_refused():
    with pytest.raises(Refusal, match="up to 1 minutes"):
        listen(sound(61, container="wav"), most_seconds=60)


@pytest.mark.parametrize("container", CODECS)
def test_a_damaged_file_is_measured_or_refused(container):
    chance, whole, outcomes = random.Random(0), sound(container=container), set()
    for _ in range(40):
        damaged = bytearray(whole[: chance.randint(len(whole) // 2, len(whole))])
        for _ in range(chance.randint(0, 4)):
            damaged[chance.randrange(min(len(damaged), 600))] = chance.randrange(256)
        try:
            outcomes.add(0 < listen(bytes(damaged), most_seconds=60).seconds <= 60)
        except Refusal:
            outcomes.add(True)
    assert outcomes == {True}


def test_a_title_in_an_old_encoding_does_not_spoil_a_recording():
    title = b"LIST\x12\0\0\0INFOINAM\x06\0\0\0caf\xe9\0\0"
    content = sound(2, container="wav").replace(b"data", title + b"data", 1)
    assert listen(content, most_seconds=60).seconds == pytest.approx(2, abs=0.1)
