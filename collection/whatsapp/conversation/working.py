"""Answering, skipping, correcting and voting. One reply carries the receipt and the next task."""

from uuid import NAMESPACE_URL, uuid5

from msgspec.structs import replace

from collection.tasks import attachments, budget, describing, eligible
from collection.tasks.models import Assignment, Contribution
from collection.tasks.steps import AUDIO, Answer, Step, check
from collection.tasks.submitting import Submission, submit
from collection.whatsapp.conversation import asking, consenting, hand
from collection.whatsapp.conversation.state import State
from collection.whatsapp.conversation.talk import Talk, members
from collection.whatsapp.models import Message
from collection.whatsapp.shapes import Heard
from workbench.errors import Refusal
from workbench.phrases import phrase
from workbench.projects import consents, sql
from workbench.projects.models import Person

ANSWERED = "UPDATE whatsapp_message SET answered_at = %(at)s WHERE id = %(question)s"


def go_on(talk: Talk, *, review: bool = False) -> None:
    """Ask the next task, or what must come before it."""
    chat, person = talk.chat, talk.person
    if not consents.up_to_date(person):
        return consenting.renew(talk)
    if turn := hand.draw(chat, person, review=review):
        return asking.begin(talk, turn)
    talk.say(phrase("There is nothing to review for now.") if review else phrase("No more tasks for now"))
    if not review and any(campaign.in_chat for campaign in budget.closed_to(person)):
        talk.say(phrase("The money for this work is used up for now."))
    if not review and eligible.campaigns(person).filter(in_chat=False).exists():
        talk.say(phrase("Other tasks are given in the app."))
    commands = [("link", phrase("Open the app")), ("menu", phrase("Menu"))]
    if not chat.notified.filter(pk=person.pk).exists():
        commands.insert(0, ("notify", phrase("Send me notices")))
    return talk.ask(State("idle"), commands=commands)


def again(talk: Talk, state: State) -> None:
    """Ask a step once more, if its task is still to do."""
    turn = hand.load(state.task, talk.person)
    stands = hand.may_show if state.correcting else hand.is_out
    if turn and stands(turn, talk.person) and consents.up_to_date(talk.person):
        for step in asking.steps(describing.task(turn)):
            if step.name == state.step:
                return asking.ask(talk, state, turn, step)
    return go_on(talk, review=state.review)


def correct(talk: Talk) -> None:
    if not consents.up_to_date(talk.person):
        return consenting.renew(talk)
    answers = Contribution.objects.filter(
        author=talk.person, assignment__review=False, campaign__in_chat=True
    )
    latest = answers.filter(campaign__unasked=False).exclude(answer={}).order_by("-pk").first()
    turn = latest and hand.load(latest.assignment_id, talk.person)
    if turn and hand.may_show(turn, talk.person):
        talk.say(phrase("Change my last answer"))
        return asking.begin(talk, turn, correcting=True)
    return consenting.rest(talk, phrase("You have no answer to change."))


def take(talk: Talk, question: Message, state: State, heard: Heard, value: str | None) -> None:
    """An answer to one step, of the present task or of an earlier one that it quotes."""
    author, turn = _whose(talk, state)
    task = describing.task(turn)
    steps = {step.name: step for step in asking.steps(task)}
    if (step := steps.get(state.step)) is None:
        raise Refusal(phrase("That is not here any more."))
    answer = state.answer | _given(step, steps.get(AUDIO), heard, value, author)
    waited = (heard.received_at - question.sent_at).total_seconds() if question.sent_at else 0
    state = replace(state, answer=answer, seconds=state.seconds + max(0, waited))
    if following := asking.following(task, answer):
        if not hand.may_show(turn, author):
            raise Refusal(phrase("That is not here any more."))
        if author != talk.chat.person:
            talk.become(author)
            said = phrase("Answers now count as {name}'s. To switch person, send {command}.")
            talk.say(said, name=author.name, command=f"{talk.mark}who")
        elif heard.kind == "audio":
            talk.say(phrase("Thank you."))
        return asking.ask(talk, replace(state, correcting=turn.done), turn, following)
    filled = {name: value for name, value in answer.items() if value}
    return _submit(talk, question, state, heard, author, turn, filled)


def skip(talk: Talk, question: Message, state: State, heard: Heard) -> None:
    _submit(talk, question, state, heard, *_whose(talk, state), {})


def _whose(talk: Talk, state: State) -> tuple[Person, Assignment]:
    """A task stays with the person who was asked it, whoever has the phone now."""
    here = state.person == talk.chat.person_id
    author = talk.person if here else members(talk.chat).filter(pk=state.person).first()
    if author and (turn := hand.load(state.task, author)):
        return author, turn
    raise Refusal(phrase("That is not here any more."))


def _given(step: Step, voice: Step | None, heard: Heard, value: str | None, author: Person) -> Answer:
    if heard.kind == "audio" and voice:
        return {AUDIO: attachments.receive(heard.audio, by=author).media.hash}
    if value is not None:
        return {step.name: value}
    if step.type == "text" and heard.kind == "text":
        return check([replace(step, when=None, optional=False)], {step.name: heard.text})
    if step.type == "choice":
        raise Refusal(phrase("That is not one of the choices. Choose again."))
    raise Refusal(
        phrase("This needs a voice note.") if step.type == "audio" else phrase("This needs writing.")
    )


def _submit(
    talk: Talk,
    question: Message,
    state: State,
    heard: Heard,
    author: Person,
    turn: Assignment,
    answer: Answer,
) -> None:
    # Attempts count from 1, so that an answer overtaken on its way here can rank below them all.
    overtaken = question.answered_at is not None and heard.at < question.answered_at
    attempt = 0 if overtaken else 1 + max(_attempts(turn), default=0)
    sent = Submission(uuid5(NAMESPACE_URL, heard.id), turn.pk, dict(answer), attempt, state.seconds or None)
    twice = heard.kind == "tap" and turn.done and _standing(turn) == answer
    if not twice and (error := submit([sent], by=author, channel=talk.channel)[0].error):
        raise Refusal(error.say, **error.values)
    talk.chat.hand = [task for task in talk.chat.hand if task != turn.pk]
    if not overtaken:
        sql.often(ANSWERED, question=question.pk, at=heard.at)
    if answer:
        changed = turn.done and not twice
        talk.say(phrase("Thank you. Your answer is changed.") if changed else phrase("Thank you."))
    if talk.chat.person is None:
        talk.become(author)
    elif answer and author != talk.person:
        talk.say(phrase("That task was {name}'s, so the answer counts as theirs."), name=author.name)
    if talk.state.scene == "task" and talk.state.task != turn.pk:
        again(talk, talk.state)
    else:
        go_on(talk, review=state.review)


def _standing(turn: Assignment) -> Answer | None:
    standing = turn.contributions.exclude(status=Contribution.Status.REPLACED).order_by("-pk").first()
    return standing.answer if standing else None


def _attempts(turn: Assignment) -> list[int]:
    return list(turn.contributions.values_list("attempt", flat=True)) if turn.done else []
