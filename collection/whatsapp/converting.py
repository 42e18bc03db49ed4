"""Recordings and pictures, in forms that the platform takes."""

import io

import av
from PIL import Image, ImageOps

from lexicon.formats.sound import CONTAINERS

BITS_A_SECOND = 32_000
RATE = 48_000
PICTURES = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = (1600, 1600)


def voice(content: bytes) -> tuple[bytes, str]:
    """Mono Opus in Ogg, which alone plays as a voice note."""
    made = io.BytesIO()
    options = {"format_whitelist": CONTAINERS}
    with (
        av.open(io.BytesIO(content), "r", container_options=options, metadata_errors="ignore") as source,
        av.open(made, "w", "ogg") as target,
    ):
        stream = target.add_stream("libopus", RATE, layout="mono", bit_rate=BITS_A_SECOND)
        assert isinstance(stream, av.AudioStream)
        for frame in source.decode(audio=0):
            frame.pts = None
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    return made.getvalue(), "audio/ogg"


def picture(content: bytes) -> tuple[bytes, str]:
    made = io.BytesIO()
    with Image.open(io.BytesIO(content), formats=PICTURES) as source:
        source.thumbnail(MOST_PIXELS)
        upright = ImageOps.exif_transpose(source).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    on_white.convert("RGB").save(made, "JPEG", quality=85)
    return made.getvalue(), "image/jpeg"
