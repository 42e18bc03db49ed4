"""Files to upload, and the forms to send them with."""

import io
import math
import struct
import wave
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from collection.tasks.models import Campaign

TERMS = {"name": "Test", "answers_wanted": 1, "votes_wanted": 1, "batch": 50, "days_held": 21}
START = {**TERMS, "supply": "typed", "side": "gloss", "voice": "none", "count": 500}


def tone(pitch=440, loudness=8000):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        samples = (int(loudness * math.sin(n * pitch * math.tau / 8000)) for n in range(4000))
        sound.writeframes(struct.pack("<4000h", *samples))
    return file.getvalue()


def photo(size=(40, 30), mode="RGB", kind="JPEG", **options):
    Image.new(mode, size).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def uploads(files):
    return {"supply": "files", "uploads": [SimpleUploadedFile(*file) for file in files.items()]}


def send(bench, kind, **fields):
    return bench.client().post(bench.url(f"admin/campaigns/add/?kind={kind}"), START | fields)


def start(bench, kind, **fields):
    response = send(bench, kind, **fields)
    assert response.status_code == 302, response.context["form"].errors
    return Campaign.objects.latest("pk")


def refusal(response):
    assert response.status_code == 400
    [sentence] = response.context["form"].non_field_errors()
    return sentence


def shown(campaign):
    return [prompt.shown for prompt in campaign.prompts.order_by("pk")]
