"""Labelled data that anyone can download, and how to import each."""

import shlex
from dataclasses import dataclass
from urllib.parse import urlencode

from django.urls import reverse

from training.spec.needs import written_language
from workbench.projects.models import Project, WritingSystem

GITHUB = "https://github.com/"
SHARE_ALIKE, NON_COMMERCIAL = "CC BY-SA 4.0", "CC BY-NC 4.0"


@dataclass(frozen=True)
class File:
    path: str
    language: str = ""
    """A gloss language, or nothing for the project's own."""
    split: str = "train"


@dataclass(frozen=True)
class PublicSet:
    name: str
    task: str
    about: str
    address: str
    licence: str
    files: tuple[File, ...]
    columns: str = ""
    warning: str = ""
    python: str = ""
    """What makes the file, if it is published in a format that Kusanya does not read."""


def _translated(gloss_languages: str, development: str) -> str:
    return (
        f"Its {gloss_languages} test and {development} files translate those of every other language. "
        "Never import them for training: the model would learn the test's sentences through the dictionary, "
        "and Kusanya cannot tell."
    )


SETS = (
    PublicSet(
        "UD English EWT",
        "pos",
        "12,500 sentences from the web, with the tags of Universal Dependencies.",
        GITHUB + "UniversalDependencies/UD_English-EWT",
        SHARE_ALIKE,
        (File("en_ewt-ud-train.conllu", "en"),),
    ),
    PublicSet(
        "UD French GSD",
        "pos",
        "14,400 sentences, with the same tags.",
        GITHUB + "UniversalDependencies/UD_French-GSD",
        SHARE_ALIKE,
        (File("fr_gsd-ud-train.conllu", "fr"),),
    ),
    PublicSet(
        "Universal Dependencies",
        "pos",
        "Treebanks of other gloss languages, and perhaps of yours.",
        "https://universaldependencies.org/",
        "",
        (File("TREEBANK-ud-test.conllu", split="test"),),
        warning="The PUD treebanks translate one another: never train on one and score on another.",
    ),
    PublicSet(
        "MasakhaPOS",
        "pos",
        "News in 20 African languages, with the same tags.",
        GITHUB + "masakhane-io/masakhane-pos",
        "",
        (File("data/LANGUAGE/test.txt", split="test"),),
        "text,label",
        "Its repository says MIT, its Hugging Face card AFL 3.0, and others report CC BY-NC: "
        "ask its makers before any commercial use.",
    ),
    PublicSet(
        "Universal NER English EWT",
        "ner",
        "12,500 sentences from the web, with people, places and organisations.",
        GITHUB + "UniversalNER/UNER_English-EWT",
        SHARE_ALIKE,
        (File("en_ewt-ud-train.iob2", "en"),),
        "-,text,label",
    ),
    PublicSet(
        "WikiNEuRal",
        "ner",
        "Wikipedia in nine European languages, labelled by a program. It adds a class, MISC.",
        GITHUB + "Babelscape/wikineural",
        "CC BY-NC-SA 4.0",
        (File("data/wikineural/fr/val.conllu", "fr"),),
        "-,text,label",
    ),
    PublicSet(
        "MasakhaNER 2.0",
        "ner",
        "News in 20 African languages. It adds a class, DATE, which the sets above do not teach.",
        GITHUB + "masakhane-io/masakhane-ner",
        NON_COMMERCIAL,
        (File("MasakhaNER2.0/data/LANGUAGE/test.txt", split="test"),),
        "text,label",
    ),
    PublicSet(
        "SIB-200",
        "classify",
        "Seven topics, in over 200 languages: 701 sentences to train on and 204 to test.",
        GITHUB + "dadelani/sib-200",
        SHARE_ALIKE,
        (
            File("data/annotated/eng_Latn/train.tsv", "en"),
            File("data/annotated/fra_Latn/train.tsv", "fr"),
            File("data/annotated/LANGUAGE/test.tsv", split="test"),
        ),
        "-,label,text",
        _translated("English and French", "dev"),
    ),
    PublicSet(
        "NusaX",
        "classify",
        "Sentiment in English and 11 languages of Indonesia: 500 texts to train on and 400 to test.",
        GITHUB + "IndoNLP/nusax",
        SHARE_ALIKE,
        (
            File("datasets/sentiment/english/train.csv", "en"),
            File("datasets/sentiment/indonesian/train.csv", "id"),
            File("datasets/sentiment/LANGUAGE/test.csv", split="test"),
        ),
        "-,text,label",
        _translated("English and Indonesian", "valid"),
    ),
    PublicSet(
        "AfriSenti",
        "classify",
        "Sentiment of tweets in 14 African languages, with the labels of NusaX.",
        GITHUB + "afrisenti-semeval/afrisent-semeval-2023",
        "CC BY 4.0",
        (File("data/LANGUAGE/test.tsv", split="test"),),
        "text,label",
    ),
    PublicSet(
        "Aya Dataset",
        "generate",
        "204,000 prompts and answers that people wrote in 65 languages, English and French among them.",
        "https://huggingface.co/datasets/CohereForAI/aya_dataset",
        "Apache 2.0",
        (File("aya.jsonl"),),
        python='datasets.load_dataset("CohereForAI/aya_dataset", split="train")'
        '.filter(lambda row: row["language_code"] == "LANGUAGE").to_json("aya.jsonl")',
    ),
    PublicSet(
        "Dolly",
        "generate",
        "15,000 English instructions that people wrote, so that the model keeps its English.",
        "https://huggingface.co/datasets/databricks/databricks-dolly-15k",
        "CC BY-SA 3.0",
        (File("databricks-dolly-15k.jsonl", "en"),),
    ),
)


@dataclass(frozen=True)
class Step:
    """One file's import. `link` is empty if the project has no such language."""

    file: File
    command: str
    link: str


def offered(project: Project) -> list[tuple[PublicSet, list[Step]]]:
    systems = list(WritingSystem.objects.only("tag", "own"))
    ids = {written_language(system.tag): system.pk for system in systems if not system.own}
    own = next(system.pk for system in systems if system.own)
    return [
        (
            each,
            [
                _step(project, each, file, ids.get(written_language(file.language)) if file.language else own)
                for file in each.files
            ],
        )
        for each in SETS
    ]


def _step(project: Project, chosen: PublicSet, file: File, system: int | None) -> Step:
    given = {
        "task": chosen.task,
        "language": file.language,
        "split": file.split,
        "columns": chosen.columns,
        "licence": chosen.licence,
        "credit": chosen.name,
    }
    options = [part for name, value in given.items() if value for part in (f"--{name}", value)]
    command = shlex.join(["kusanya", "import", project.slug, file.path, "--as", "labelled", *options])
    query = urlencode(given | {"kind": "labelled", "language": system})
    return Step(file, command, f"{reverse('import')}?{query}" if system else "")
