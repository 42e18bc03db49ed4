"""An entry's recordings and pictures, for readers outside the workbench."""

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from lexicon.corpus import media
from lexicon.corpus.models import Media
from lexicon.dictionary import display
from lexicon.dictionary.models import Entry
from workbench.projects.gate import Gate


def serve(request: HttpRequest, entry: Entry, gate: Gate, digest: str) -> HttpResponseBase:
    if (held := display.held_file(entry, gate, digest)) is None:
        raise Http404
    return media.serve(request, get_object_or_404(Media, hash=digest), held.text.splitlines()[0])
