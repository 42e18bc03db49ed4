"""Keeping other entries' relations true when an entry is renamed or merged away."""

from collections.abc import Mapping

from lexicon.dictionary.models import Entry
from lexicon.documents import parts
from lexicon.documents.combining import repoint
from workbench.projects.models import Record, Visibility

SEEN_ALSO_BY: dict[str, set[str]] = {
    Visibility.NAMED: set(),
    Visibility.TEAM: {Visibility.TEAM},
    Visibility.MEMBERS: {Visibility.NAMED, Visibility.TEAM, Visibility.MEMBERS},
    Visibility.PUBLIC: set(Visibility),
}
"""For each visibility, those whose readers all see it. Named people need not be on the team."""


def followed(old: Entry, new: Entry, word: str, ids: Mapping[str, str]) -> list[Entry]:
    """The entries whose relations led to `old`, changed to lead to `new`, whose headword is `word`."""
    ids, names = {**ids, str(old.uuid): new.ref}, [old.headword, f"{old.headword} {old.homograph}"]
    # Toolbox and WeSay relate entries by headword, which means this entry if no other has it.
    if not old.homograph and old.headword != word:
        ids |= {"": new.ref, old.headword: new.ref}
    others = Entry.objects.filter(refs__overlap=[id_[:500] for id_ in ids if id_]).exclude(
        pk__in=[old.pk, new.pk]
    )
    changed = []
    for other in others.exclude(status=Record.Status.DELETED):
        # A relation spells out its target, so it takes the new headword only for people who may see that.
        tells = word and other.visibility in SEEN_ALSO_BY[new.visibility]
        repoint(other.whole, ids, {name: word if tells else name for name in names})
        if other.whole != parts.load(other.document):
            changed.append(other)
    return changed
