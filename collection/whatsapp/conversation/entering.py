"""Joining by a code, choosing a language, and taking turns on a shared phone."""

from datetime import timedelta

from django.db import transaction
from msgspec.structs import replace

from collection.joining import guessing, invitations, names
from collection.joining.models import Invitation
from collection.phrasebook import catalogue
from collection.whatsapp.conversation import working
from collection.whatsapp.conversation.state import State
from collection.whatsapp.conversation.talk import Talk, members
from collection.whatsapp.models import Chat
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import audit
from workbench.projects.models import Dialect, Identity, Person

CHAT = guessing.Limit("chat", 10, timedelta(minutes=1), timedelta(hours=1), timedelta(days=1))
MOST_SHARING = 9
NEW = "new"


def ask_code(talk: Talk, state: State) -> None:
    talk.say(phrase("To join, send the code that your coordinator gave you."))
    talk.ask(State("code"), commands=[("menu", phrase("Menu"))] * bool(talk.chat.person))


def take_code(talk: Talk, state: State, typed: str) -> None:
    if len(invitations.clean(typed)) != invitations.LENGTH:
        return ask_code(talk, state)
    with guessing.guess(CHAT, talk.chat.key):
        invitation = invitations.find(typed)
    if invitation.spent or invitation.scribed:
        raise invitations.used_up()
    if members(talk.chat).exclude(pk=invitation.person_id or 0).count() >= MOST_SHARING:
        raise Refusal(phrase("No more people can share this phone."))
    if invitation.person and invitation.person.language:
        return _admit(talk, invitation)
    if not invitation.person and talk.chat.person and state.scene != "code":
        talk.say(phrase("This phone has joined already."))
        return ask_who(talk, State("who", invitation=invitation.pk))
    return ask_language(talk, State("language", invitation=invitation.pk))


def ask_language(talk: Talk, state: State) -> None:
    offered = catalogue.languages()
    question = phrase("Choose your language")
    talk.show(
        "\n".join(dict.fromkeys(catalogue.shipped(tag).get(question, question) for tag in catalogue.SHIPPED))
    )
    talk.ask(replace(state, scene="language"), [(language.tag, language.name) for language in offered])


def change_language(talk: Talk) -> None:
    """Someone who is joining keeps their code."""
    ask_language(talk, State("language", invitation=talk.state.invitation))


def take_language(talk: Talk, state: State, tag: str) -> None:
    talk.chat.language = tag
    if any(language.tag == tag and language.machine for language in catalogue.languages()):
        talk.say(phrase("A computer model wrote this translation. It may have mistakes."))
    if not (state.invitation or talk.chat.person):
        ask_code(talk, state)
    elif not state.invitation:
        _keep_language(talk)
        working.go_on(talk)
    elif (invitation := _invitation(talk, state)).person:
        _admit(talk, invitation)
    else:
        ask_name(talk, state)


def ask_name(talk: Talk, state: State) -> None:
    talk.say(phrase("What is your name?"))
    talk.say(phrase("If you already use the app, ask your coordinator for a code of your own and send that."))
    talk.ask(replace(state, scene="name"))


def take_name(talk: Talk, state: State, typed: str) -> None:
    if len(code := invitations.clean(typed)) == invitations.LENGTH and set(code) <= set(invitations.LETTERS):
        try:
            return take_code(talk, State("code"), typed)
        except guessing.Wrong:
            if any(sign.isdigit() or sign == "-" for sign in typed):
                raise
    invitation, name = _invitation(talk, state), names.clean(typed)
    if invitation.dialect_id or names.bearers(name) or not Dialect.objects.exists():
        return _admit(talk, invitation, name)
    return ask_dialect(talk, replace(state, name=name))


def ask_dialect(talk: Talk, state: State) -> None:
    talk.say(phrase("Your dialect"))
    dialects = [(str(dialect.pk), dialect.name) for dialect in Dialect.objects.all()]
    talk.ask(replace(state, scene="dialect"), [*dialects, ("0", talk.words(phrase("Not sure")))])


def take_dialect(talk: Talk, state: State, dialect: str) -> None:
    if names.bearers(state.name):
        talk.state = State("name", invitation=state.invitation)
    return _admit(talk, _invitation(talk, state), state.name, int(dialect))


def ask_who(talk: Talk, state: State) -> None:
    talk.say(phrase("Who are you?"))
    people = [(str(person.pk), person.name) for person in members(talk.chat)]
    talk.ask(replace(state, scene="who"), [*people, (NEW, talk.words(phrase("I am new here")))])


def take_who(talk: Talk, state: State, chosen: str) -> None:
    if chosen == NEW:
        (ask_language if state.invitation else ask_code)(talk, state)
    elif person := members(talk.chat).filter(pk=chosen).first():
        _greet(talk, person)
    else:
        ask_who(talk, state)


def _invitation(talk: Talk, state: State) -> Invitation:
    if invitation := invitations.live().filter(pk=state.invitation).first():
        return invitation
    talk.state = State("code")
    raise invitations.used_up()


def _admit(talk: Talk, invitation: Invitation, name: str = "", dialect: int = 0) -> None:
    """A person is in one chat, so a code of their own moves them from a lost phone."""
    chat = talk.chat
    with transaction.atomic():
        person = invitations.redeem(invitation, name=name, dialect=dialect, language=chat.language)
        Identity.objects.update_or_create(
            person=person, kind=Identity.Kind.WHATSAPP, defaults={"key": chat.key}
        )
        Chat.notified.through.objects.filter(person=person).exclude(chat=chat).delete()
        audit.record(person, "joined a chat", chat)
    _greet(talk, person)


def _greet(talk: Talk, person: Person) -> None:
    talk.become(person)
    _keep_language(talk)
    talk.say(
        phrase("Welcome, {name}. Send {command} at any time."), name=person.name, command=f"{talk.mark}help"
    )
    working.go_on(talk)


def _keep_language(talk: Talk) -> None:
    if (person := talk.chat.person) and person.language != talk.chat.language:
        person.language = talk.chat.language
        person.save(update_fields=["language"])
