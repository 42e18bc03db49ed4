"""The kinds of task. A kind is data: channels render its steps, and know nothing else about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from collection.tasks.models import Contribution
from lexicon.corpus.models import Sentence, Translation
from lexicon.dictionary import words
from lexicon.documents.parts import Field
from workbench.errors import Refusal
from workbench.projects import revisions
from workbench.projects.models import Change
from workbench.writing.text import typed


@dataclass(frozen=True)
class Step:
    name: str
    question: str
    """With {language} for the name of the language to answer in."""
    max_length: int
    rows: int = 1


@dataclass(frozen=True)
class Kind:
    label: str
    steps: tuple[Step, ...]
    accept: Callable[[Contribution, Change], None]

    def check(self, answer: Mapping[str, object]) -> dict[str, str]:
        """The answer as it will be stored."""
        if set(answer) != {step.name for step in self.steps}:
            raise Refusal("This answer does not fit the task: open the task again.")
        checked = {}
        for step in self.steps:
            value = answer[step.name]
            if not isinstance(value, str) or not (text := typed(value)):
                raise Refusal("The answer is empty: write it, or skip this task.")
            if len(text) > step.max_length:
                raise Refusal(f"The answer is longer than {step.max_length:,} characters: shorten it.")
            checked[step.name] = text
        return checked


def _accept_word(contribution: Contribution, change: Change) -> None:
    prompt = contribution.assignment.prompt
    words.add(
        Field("lexeme", contribution.answer["text"], prompt.campaign.writing_system.tag),
        Field("gloss", prompt.payload["text"], prompt.campaign.prompt_language.tag),
        dialect=contribution.assignment.payee.dialect,
        source=contribution.source,
        change=change,
    )


def _accept_sentence(contribution: Contribution, change: Change) -> None:
    prompt = contribution.assignment.prompt
    campaign = prompt.campaign
    answer = Sentence.written(
        contribution.answer["text"],
        writing_system=campaign.writing_system,
        dialect_id=contribution.assignment.payee.dialect_id,
        source=contribution.source,
    )
    asked = Sentence.written(
        prompt.payload["text"], writing_system=campaign.prompt_language, source=campaign.source
    )
    same = Sentence.objects.filter(fingerprint=asked.fingerprint, text=asked.text, source=asked.source)
    asked = same.first() or asked
    revisions.add([answer] if asked.pk else [answer, asked], change)
    revisions.add([Translation(sentence=answer, translation=asked, source=contribution.source)], change)


KINDS = {
    "word": Kind("Give a word", (Step("text", "How do you say this in {language}?", 200),), _accept_word),
    "sentence": Kind(
        "Translate a sentence", (Step("text", "Write this in {language}.", 2000, rows=3),), _accept_sentence
    ),
}
