"""Listening to a recording: how long it is, and whether it is silent or clipped."""

import io
from typing import NamedTuple

import av
import numpy as np

from workbench.errors import Refusal
from workbench.phrases import phrase

# What phones record, by FFmpeg's names. Others, such as playlists, can make it open further files.
CONTAINERS = "aac,amr,flac,matroska,mov,mp3,ogg,wav"
WINDOW_SECONDS = 0.02
AUDIBLE = 10 ** (-50 / 20)
LEAST_SOUND_SECONDS = 0.1
FULL_SCALE = 0.985
MOST_CLIPPED = 0.005


class Sound(NamedTuple):
    seconds: float
    silent: bool
    """Less than a tenth of a second of it is louder than -50 dB."""
    clipped: bool
    """More than one in 200 of its audible samples is at full scale."""


def listen(content: bytes, *, most_seconds: int) -> Sound:
    """Decode it all: a browser's WebM states no length, and a stated one can be false."""
    seconds = audible = 0.0
    sounding = clipped = 0
    windows = None
    try:
        with av.open(
            io.BytesIO(content),
            "r",
            container_options={"format_whitelist": CONTAINERS},
            metadata_errors="ignore",
        ) as file:
            for frame in file.decode(audio=0) if file.streams.audio else ():
                size = max(1, int(frame.sample_rate * WINDOW_SECONDS))
                windows = windows or av.AudioResampler("fltp", frame_size=size)
                for window in windows.resample(frame):
                    samples = np.abs(window.to_ndarray()).max(axis=0)
                    seconds += (length := window.samples / window.sample_rate)
                    if np.sqrt(np.square(samples).mean()) > AUDIBLE:
                        audible += length
                        sounding += samples.size
                        clipped += int((samples >= FULL_SCALE).sum())
                if seconds > most_seconds:
                    raise Refusal(
                        phrase("A recording can last up to {minutes} minutes: make a shorter one."),
                        minutes=most_seconds // 60,
                    )
    except (av.FFmpegError, ValueError):
        seconds = 0
    if not seconds:
        raise Refusal(phrase("That file is not a recording that can be played: record it again."))
    return Sound(seconds, audible < LEAST_SOUND_SECONDS, clipped > MOST_CLIPPED * sounding)
