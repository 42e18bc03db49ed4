from django.http import Http404, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from collection.tasks.models import Campaign
from collection.whatsapp import simulator
from collection.whatsapp.conversation.talk import mark
from collection.whatsapp.models import Chat, Message
from lexicon.corpus import media
from lexicon.corpus.models import Media
from workbench.errors import Refusal
from workbench.projects.middleware import ProjectRequest
from workbench.projects.pages import number

PHONES_LISTED = 8


def enter(request: ProjectRequest) -> HttpResponse:
    """The latest phone or, if one is asked for, another."""
    latest = simulator.phones(request.person).first()
    chat = latest if latest and request.method != "POST" else simulator.start(by=request.person)
    return redirect("simulated-chat", chat.pk)


@require_GET
def page(request: ProjectRequest, pk: int) -> HttpResponse:
    phones = simulator.phones(request.person)
    chat = get_object_or_404(phones, pk=pk)
    context = {
        "chat": chat,
        "phones": phones.exclude(pk=pk)[:PHONES_LISTED],
        "bubbles": simulator.bubbles(chat.messages.all(), by=request.person),
        "any_in_chat": Campaign.objects.filter(in_chat=True, open=True).exists(),
        "mark": mark(),
    }
    return render(request, "whatsapp/simulator.html", context)


@require_POST
def send(request: ProjectRequest, pk: int) -> HttpResponse:
    """Answers with the bubbles that the page lacks."""
    chat = get_object_or_404(simulator.phones(request.person), pk=pk)
    try:
        _act(request, chat)
    except Refusal as refusal:
        return HttpResponseBadRequest(str(refusal), content_type="text/plain; charset=utf-8")
    new = chat.messages.filter(pk__gt=number(request.POST.get("after")))
    return render(request, "whatsapp/bubbles.html", {"bubbles": simulator.bubbles(new, by=request.person)})


def _act(request: ProjectRequest, chat: Chat) -> None:
    given = request.POST
    about = chat.messages.filter(pk=number(given.get("about")), incoming=False).first()
    if "join" in given:
        simulator.join(chat, by=request.person)
    elif about and "row" in given:
        simulator.tap(chat, about, given["row"])
    elif voice := request.FILES.get("voice"):
        simulator.speak(chat, voice.read(simulator.MAX_VOICE_NOTE + 1), about)
    else:
        simulator.write(chat, given.get("text", ""), about)


@require_GET
def file(request: ProjectRequest, pk: int) -> HttpResponseBase:
    theirs = Message.objects.filter(pk=pk, chat__in=simulator.phones(request.person))
    for _, content in simulator.bubbles(theirs, by=request.person):
        stored = get_object_or_404(Media, hash=content.audio or content.picture)
        return media.serve(request, stored, stored.name)
    raise Http404
