"""The dictionary's senses that morphemes can link to, as one editor sees them."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models.functions import Length
from msgspec.structs import replace

from lexicon.dictionary import editing
from lexicon.dictionary.models import Entry, Form
from lexicon.documents import parts
from lexicon.documents.interlinear import BOUNDARIES, Morph
from lexicon.documents.parts import Field, Part
from lexicon.glossing.briefs import brief
from lexicon.glossing.evidence import Lexeme
from lexicon.learned import evidence
from lexicon.learned.evidence import Pair
from lexicon.texts import links, terms
from workbench.errors import Refusal
from workbench.projects.gate import Gate
from workbench.projects.models import Person, Purpose, Visibility

MOST_ENTRIES = 500
SHAPES = {"{}": "stem", "{}-": "prefix", "-{}": "suffix", "{}=": "proclitic", "={}": "enclitic"}


class Option(NamedTuple):
    value: str
    """`link ENTRY SENSE`, `entry FORM` for a new entry, or `sense ENTRY` for a new sense."""
    label: str
    gloss: str = ""


class Menu(NamedTuple):
    morph: Morph
    chosen: str
    senses: list[Option]
    additions: list[Option]
    """The likeliest first."""

    @property
    def entry(self) -> str:
        return self.chosen.split()[1] if any(self.chosen == sense.value for sense in self.senses) else ""


class Senses:
    """They are read from the dictionary itself: the glosser knows no entry that awaits review."""

    def __init__(self, by: Person, pair: Pair, morphs: Sequence[Morph]) -> None:
        self.by, self.pair, self.gate = by, pair, Gate(by, Purpose.SHOW)
        keys = {pair.system.fold(form) for morph in morphs for form in (morph.form, morph.bare)}
        forms = Form.objects.alias(length=Length("key")).filter(
            word=False, sense="", length__in={len(key) for key in keys}, key__in=keys
        )
        spelt = self.gate.filter(Entry.objects.filter(pk__in=forms.values("entry"))).order_by(
            "homograph", "pk"
        )
        self.entries = {str(entry.uuid): entry for entry in spelt[:MOST_ENTRIES]}
        self.entries |= links.targets(self.gate, {morph.entry for morph in morphs} - set(self.entries))
        self.lexemes = [
            lexeme for entry in dict.fromkeys(self.entries.values()) for lexeme in self._of(entry)
        ]

    def _of(self, entry: Entry) -> list[Lexeme]:
        return list(evidence.lexemes(entry, self.gate, self.pair))

    def spelt_as(self, morph: Morph) -> list[Lexeme]:
        """Those with its very form first, then those that differ in signs, case or marks."""
        fold = self.pair.system.fold
        key = fold(morph.bare)
        found = [
            x for x in self.lexemes if any(fold(form.strip(BOUNDARIES) or form) == key for form in x.forms)
        ]
        return sorted(found, key=lambda lexeme: morph.form not in lexeme.forms)

    def linked(self, morph: Morph) -> Lexeme | None:
        """Its sense today. A merge can fold a sense into another, which then has its gloss."""
        if (entry := self.entries.get(morph.entry)) is None:
            return None
        own = [lexeme for lexeme in self.lexemes if lexeme.entry == str(entry.uuid)]
        same = [x for x in own if x.sense == morph.sense] or [x for x in own if _says(x, morph)] or own
        return same[0] if len(same) == 1 else None

    def evident(self, morph: Morph) -> Lexeme | None:
        """The one sense with its form and its gloss, if there is only one."""
        bare = morph.bare.casefold()
        fitting = [
            lexeme
            for lexeme in self.spelt_as(morph)
            if _says(lexeme, morph)
            and any(form.strip(BOUNDARIES).casefold() == bare for form in lexeme.forms)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def menu(self, morph: Morph, chosen: str | None) -> Menu:
        present = self.linked(morph) or self.evident(morph)
        found = self.spelt_as(morph)
        found += [present] if present and present not in found else []
        senses = [
            Option(_value(x), f"{_name(x)} ‘{x.gloss or x.definition}’ {x.pos}", brief(x)) for x in found
        ]
        shapes = sorted(SHAPES, key=lambda shape: shape.format(morph.bare) != morph.form)
        additions = [
            Option(f"entry {s.format(morph.bare)}", f"New {SHAPES[s]} {s.format(morph.bare)}") for s in shapes
        ]
        additions += {x.entry: Option(f"sense {x.entry}", f"New sense of {_name(x)}") for x in found}.values()
        return Menu(
            morph, (_value(present) if present else "") if chosen is None else chosen, senses, additions
        )

    def link(self, morph: Morph, chosen: str | None, visibility: str) -> Morph:
        """With the link that was chosen from its menu or, if none was, the one that the menu shows."""
        menu = self.menu(morph, chosen)
        if not menu.chosen:
            return morph if chosen is None else replace(morph, entry="", sense="")
        if menu.chosen not in [option.value for option in (*menu.senses, *menu.additions)]:
            raise Refusal(
                f"The dictionary's entries for “{morph.form}” have changed: choose its sense again."
            )
        lexeme = next((x for x in self.lexemes if _value(x) == menu.chosen), None)
        lexeme = lexeme or self._add(morph, *menu.chosen.split(" ", 1), visibility=visibility)
        pos = lexeme.pos or morph.pos if chosen else morph.pos or lexeme.pos
        return replace(
            morph, entry=lexeme.entry, sense=lexeme.sense, pos=pos, gloss=morph.gloss or brief(lexeme)
        )

    def _add(self, morph: Morph, kind: str, name: str, *, visibility: str) -> Lexeme:
        if not morph.gloss:
            raise Refusal(f"“{morph.form}” has no gloss yet: give it one, then add it to the dictionary.")
        if (known := self.evident(morph)) and name in (known.entry, *known.forms):
            return known
        fields = [Field("gloss", morph.gloss, self.pair.glossed_in.tag), Field("pos", morph.pos)]
        sense = Part("sense", fields=[field for field in fields if field.text])
        if kind == "entry":
            document = Part("entry", fields=[Field("lexeme", name, self.pair.system.tag)], parts=[sense])
            narrow = terms.narrowest(visibility, Visibility.MEMBERS) != Visibility.MEMBERS
            entry = editing.save(None, document, visibility=Visibility.TEAM if narrow else None, by=self.by)
        else:
            document = parts.copy((entry := self.entries[name]).shown(self.gate))
            document.parts.append(sense)
            entry = editing.save(entry, document, version=entry.version, by=self.by)
        self.gate = Gate(self.by, Purpose.SHOW)  # The first edit in a project makes the editors' source.
        self.entries[str(entry.uuid)] = entry
        added = [lexeme for lexeme in self._of(entry) if lexeme not in self.lexemes]
        self.lexemes += added
        return next(lexeme for lexeme in added if lexeme.gloss == morph.gloss)


def _says(lexeme: Lexeme, morph: Morph) -> bool:
    return bool(morph.gloss) and morph.gloss in (brief(lexeme), *lexeme.gloss.split("; "))


def _value(lexeme: Lexeme) -> str:
    return f"link {lexeme.entry} {lexeme.sense}"


def _name(lexeme: Lexeme) -> str:
    return f"{lexeme.forms[0]} {lexeme.homograph or ''}".strip()
