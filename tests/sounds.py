"""Recordings to test with."""

import io

import av
import numpy as np

from collection.tasks import attachments

RATE = 48_000
CODECS = {"webm": "libopus", "ogg": "libopus", "mp4": "aac", "wav": "pcm_s16le", "mp3": "libmp3lame"}


def sound(seconds=1.0, *, pitch=220, loudness=0.3, container="webm"):
    wave = np.clip(loudness * np.sin(np.arange(int(seconds * RATE)) * 2 * np.pi * pitch / RATE), -1, 1)
    frame = av.AudioFrame.from_ndarray(wave.astype(np.float32)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(out := io.BytesIO(), "w", format=container) as file:
        stream = file.add_stream(CODECS[container], rate=RATE, layout="mono")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return out.getvalue()


def spoken(person, *arguments, **options):
    """The hash of a recording that the person has sent."""
    return attachments.receive(sound(*arguments, **options), by=person).media.hash
