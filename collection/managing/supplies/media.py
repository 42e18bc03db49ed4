"""Taking in the recordings and pictures that prompts show."""

import io

from PIL import Image, ImageOps

from collection.tasks.attachments import MAX_BYTES, MAX_SECONDS
from lexicon.corpus import media
from workbench.errors import Refusal

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
MAX_PIXELS = 65_000_000
SIDE = 1024


def recording(content: bytes, name: str) -> str:
    """Store it, and return its hash."""
    from lexicon.formats import sound  # FFmpeg takes a while to load.

    _check_size(content, name)
    try:
        silent = sound.listen(content, most_seconds=MAX_SECONDS).silent
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    if silent:
        raise Refusal(f"{name} is silent: record it again.")
    return media.store(content).hash


def picture(content: bytes, name: str) -> str:
    """Store it upright and small enough for a phone, without the place and time at which it was taken."""
    _check_size(content, name)
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (SIDE, SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal(
            f"{name} has more than {MAX_PIXELS // 10**6} million pixels: make it smaller."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refusal(f"{name} is not a picture that can be read: save it as JPEG or PNG.") from None
    upright.thumbnail((SIDE, SIDE))
    bare = Image.new("RGB", upright.size, "white")
    bare.paste(upright, mask=upright)
    bare.save(saved := io.BytesIO(), "JPEG", quality=80, optimize=True)
    return media.store(saved.getvalue()).hash


def _check_size(content: bytes, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 10**6} MB: make it smaller.")
