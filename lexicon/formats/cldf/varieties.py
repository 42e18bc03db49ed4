"""Which of a data set's languages to read, and their tags."""

import re

from lexicon.formats import languages
from lexicon.formats.cldf import terms
from lexicon.formats.cldf.dataset import Dataset, Table
from lexicon.formats.table import quote
from workbench.errors import Refusal

_LISTED = 30


def tag_of(dataset: Dataset, key: str) -> str:
    """The tag of the language with this ID, if it has an ISO code or the ID is a tag."""
    record = dataset[terms.LANGUAGES].by_id.get(key)
    return languages.by_tag(((record and record.get("iso639P3code")) or key).lower())


def choose(dataset: Dataset, table: Table, language: str) -> str:
    """The ID of the only language in the table, or else of the one that the tag names."""
    used = [key for key in dict.fromkeys(r.get("languageReference") for r in table.records) if key]
    if len(used) < 2:
        return "".join(used)
    tags = {key: tag_of(dataset, key) for key in used}
    private = language.lower().partition("-x-")[2]
    same = [key for key in used if tags[key] and languages.closest(tags[key], [language])]
    named = [key for key in used if private and private in (_subtags(key), _glottocode(dataset, key))]
    if len(found := named or same) == 1:
        return found[0]
    choices = []
    for key in (found or used)[:_LISTED]:
        record = dataset[terms.LANGUAGES].by_id.get(key)
        alone = tags[key] and list(tags.values()).count(tags[key]) == 1
        tag = tags[key] if alone else f"{tags[key] or 'qaa'}-x-{_subtags(key)}"
        choices.append(f"{tag} for {quote((record and record.get('name')) or key)}")
    more = " and more" if len(found or used) > _LISTED else ""
    raise Refusal(
        f"{dataset.name} has words of {len(used):,} languages, and {'several are' if found else 'none is'} "
        f"{language}: give --language {', '.join(choices)}{more}."
    )


def _subtags(key: str) -> str:
    """An ID as the private part of a tag, whose subtags have at most eight letters."""
    return "-".join(re.findall("[a-z0-9]{1,8}", key.lower()))


def _glottocode(dataset: Dataset, key: str) -> str:
    record = dataset[terms.LANGUAGES].by_id.get(key)
    return record.get("glottocode") if record else ""
