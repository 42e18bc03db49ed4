"""Finding notes by their words, or by a gloss or a morpheme, and sentences to quote."""

from uuid import UUID

from django.db.models import BooleanField, F, Func, IntegerField, Q, QuerySet, Value
from django.db.models.expressions import RawSQL

from lexicon.grammar import store
from lexicon.grammar.models import Note
from lexicon.texts import keys
from lexicon.texts.models import Line
from workbench.projects.gate import Gate
from workbench.writing.words import UNSPACED

MOST_WORDS = 10
MOST_SENTENCES = 8


def with_words(notes: QuerySet[Note], query: str) -> QuerySet[Note]:
    """Those with a word that starts with each of the query's, however it is marked. Titles come first."""
    if UNSPACED.search(query):
        found = notes.filter(Q(title__contains=query) | Q(body__contains=query))
    elif wanted := " & ".join(f"{word}:*" for word in store.lexemes(query)[:MOST_WORDS]):
        found = notes.filter(RawSQL("grammar_note.words @@ %s::tsquery", [wanted], BooleanField()))
    else:
        found = notes.none()
    return found.alias(named=Q(title__icontains=query)).order_by("-named", "book", "position", "pk")


def on_gloss(notes: QuerySet[Note], gloss: str, meaning: str) -> QuerySet[Note]:
    """Those stated to be about it, then those that name it in their title, then those that use it most."""
    named = Q(title__icontains=meaning or gloss) if len(meaning or gloss) > 2 else Q(pk=None)
    return _linked(notes, "gloss_keys", keys.gloss(gloss), Q(glosses__contains=[gloss]), named)


def on_form(notes: QuerySet[Note], form: str) -> QuerySet[Note]:
    return _linked(notes, "form_keys", keys.form(form), Q(morphemes__contains=[form]), Q(pk=None))


def _linked(notes: QuerySet[Note], column: str, key: str, stated: Q, named: Q) -> QuerySet[Note]:
    place = Func(F(column), Value(key), function="array_position", output_field=IntegerField())
    found = notes.filter(Q(**{f"{column}__contains": [key]}) | named)
    return found.alias(stated=stated, named=named).order_by(
        "-stated", "-named", place, "book", "position", "pk"
    )


def sentences(gate: Gate, query: str) -> list[Line]:
    """By its id, or by words that are each one of its forms or glosses."""
    try:
        wanted = Q(uuid=UUID(query))
    except ValueError:
        words = query.split()[:MOST_WORDS]
        wanted = Q(
            *(
                Q(forms__contains=[keys.form(word)]) | Q(glosses__contains=[keys.gloss(word)])
                for word in words
            )
        )
    found = gate.filter(Line.objects.filter(wanted)).select_related(
        "document__gloss_language", "document__writing_system"
    )
    return list(found.order_by("pk")[:MOST_SENTENCES]) if query else []
