"""A small Swahili project to go round the whole path in. All its text is model-written, and marked so."""

import csv
from pathlib import Path
from uuid import uuid4

from django.db import transaction

from collection.joining import invitations
from collection.tasks import assigning, campaigns
from collection.tasks.campaigns import Ask, Terms
from collection.tasks.models import Campaign
from collection.tasks.steps import Payload
from collection.tasks.submitting import Submission, submit
from lexicon.corpus.models import Sentence
from lexicon.exchange.choices import Choices
from lexicon.exchange.importing import import_file
from lexicon.formats.dictionaries import File
from workbench.projects import accounts, consents, languages, people, projects
from workbench.projects.models import Channel, Person, Project, Purpose
from workbench.projects.roles import Role
from workbench.projects.scoping import within

SLUG, NAME = "demo", "Swahili demo"
SAMPLE = Path(__file__).with_name("sample")
FILES = {
    "dictionary.tsv": Choices("dictionary", machine=True),
    "sentences.txt": Choices("sentences", machine=True),
    "parallel.tsv": Choices("parallel", machine=True),
    "english-pos.conll": Choices("labelled", language="en", task="pos", machine=True),
    "swahili-pos-test.conll": Choices("labelled", task="pos", split="test", machine=True),
}
CAMPAIGNS = {"word": "Everyday words", "sentence": "Everyday sentences"}
ANSWERED = 2
TO_RECORD = 10


def is_demo(project: Project) -> bool:
    return (project.slug, project.name) == (SLUG, NAME)


@transaction.atomic
def install() -> None:
    """Make the demo, by the operations that people use. If it is there already, leave it as it is."""
    if Project.objects.filter(slug=SLUG).exists():
        return
    owner = projects.create(SLUG, name=NAME, language="sw", gloss_languages=["en"], by=accounts.operator())
    with within(owner.project_id):
        for name, choices in FILES.items():
            import_file(File((SAMPLE / name).read_bytes(), name), choices, by=owner)
        author = people.save(Person(), name="Sample answers", roles=[Role.CONTRIBUTOR], by=owner)
        consents.give([Purpose.TRAIN], by=author)
        with (SAMPLE / "prompts.tsv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        opened = [
            _campaign(kind, {r["prompt"]: r["answer"] for r in rows if r["kind"] == kind}, owner, author)
            for kind in CAMPAIGNS
        ]
        for campaign in opened:
            campaigns.change(campaign, Terms(campaign.title), by=owner)
        _ask_for_recordings(owner)
        invitations.make(role=Role.CONTRIBUTOR, days=30, by=owner)


def _ask_for_recordings(owner: Person) -> None:
    swahili = languages.writing_system("sw", by=owner)
    sentences = Sentence.objects.filter(writing_system=swahili).order_by("pk")[:TO_RECORD]
    campaigns.start(
        Terms("Read aloud", instructions="Find a quiet place, and read each sentence as you would say it."),
        kind="record",
        prompts=[Ask(Payload(text=s.text), origin=s.uuid, sources=[s.source_id]) for s in sentences],
        prompt_language=swahili,
        writing_system=swahili,
        drawn_from=Campaign.Origin.SENTENCE,
        machine=True,
        by=owner,
    )


def _campaign(kind: str, answers: dict[str, str], owner: Person, author: Person) -> Campaign:
    """A campaign with some work to review. It is left closed, so the author's next task is in another."""
    campaign = campaigns.start(
        Terms(CAMPAIGNS[kind]),
        kind=kind,
        prompts=answers,
        prompt_language=languages.writing_system("en", by=owner),
        writing_system=languages.writing_system("sw", by=owner),
        machine=True,
        by=owner,
    )
    for _ in range(ANSWERED):
        if task := assigning.next_task(author):
            answer = Submission(uuid4(), task.pk, {"text": answers[task.prompt.payload["text"]]})
            submit([answer], by=author, channel=Channel.WEB, machine=True)
    campaigns.change(campaign, Terms(campaign.title, open=False), by=owner)
    return campaign
