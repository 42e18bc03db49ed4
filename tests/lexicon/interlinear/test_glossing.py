import pytest

from lexicon.dictionary import editing as dictionary
from lexicon.dictionary.duplicates import merging
from lexicon.dictionary.models import Entry
from lexicon.documents.interlinear import Item, Morph, Word
from lexicon.interlinear import reach
from lexicon.interlinear.senses import Senses
from lexicon.texts import editing
from lexicon.texts.searching import Search
from tests.lexicon.entries import document, entry, headwords, texts
from tests.lexicon.lines import gloss, lines, text
from workbench.errors import Refusal
from workbench.projects.gate import Gate
from workbench.projects.models import Purpose


def add(bench, *words):
    return dictionary.save(None, document(*words), by=bench.owner)


def menu(bench, line, index=0):
    morphs = line.phrase.words[0].morphs
    return Senses(bench.owner, reach.pair(line.document), morphs).menu(morphs[index], None)


def test_misaligned_glosses_are_refused(bench):
    [line] = lines(text(bench, "Anapika"))
    with pytest.raises(Refusal, match="3 morphemes and “3SG-cook” has 2"):
        gloss(bench, line, 0, "a-na-pika", "3SG-cook")
    assert lines(line.document)[0].version == 1


def test_further_tiers_and_hyphened_glosses_outlive_an_edit(bench):
    [line] = lines(text(bench, "Wakwe"))
    french = [Item("gloss", "belle-mère", "fr")]
    morphs = [Morph("wa-", "PL"), Morph("kwe", "in-law", "n", items=french, kept={"x": 1})]
    word = Word("Wakwe", morphs, guess=True, items=[Item("note", "rare")])
    line = editing.analyse(line, {0: word}, version=1, by=bench.owner)
    line = gloss(bench, line, 0, "wa-kwe", "PL-in-law")
    assert line.phrase.words == [Word("Wakwe", morphs, items=word.items)]
    line = gloss(bench, line, 0, "wa-kwe", "CL2-in.law")
    assert line.phrase.words[0].morphs[1] == Morph("kwe", "in.law", "n", items=french, kept={"x": 1})
    assert gloss(bench, line, 0, "", "").confirmed == 0


def test_a_morpheme_is_linked_when_one_sense_fits_and_else_by_choice(bench):
    _, gazelle = add(bench, "paa", "roof"), add(bench, "paa", "gazelle", "to fly")
    [line] = lines(text(bench, "Paa"))
    line = gloss(bench, line, 0, "paa", "fly")
    assert line.phrase.words[0].morphs[0].sense == gazelle.whole.parts[1].id
    line = gloss(bench, line, 0, "paa", "duiker")
    assert line.entries == []
    offered = menu(bench, line).senses
    assert [each.label.strip() for each in offered] == ["paa 1 ‘roof’", "paa 2 ‘gazelle’", "paa 2 ‘to fly’"]
    line = gloss(bench, line, 0, "paa", "duiker", links={0: offered[1].value})
    assert (line.entries, line.phrase.words[0].glosses) == ([str(gazelle.uuid)], "duiker")
    with pytest.raises(Refusal, match="choose its sense again"):
        gloss(bench, line, 0, "paa", "duiker", links={0: "link nothing 1"})


def test_missing_morphemes_become_entries_and_senses(bench):
    known = add(bench, "toto", "baby")
    [line] = lines(text(bench, "Watoto", visibility="team"))
    links = {0: "entry wa-", 1: f"sense {known.uuid}"}
    for _ in range(2):
        line = gloss(bench, line, 0, "wa-toto", "PL-child", links=links)
    assert (headwords(), texts("toto"), texts("wa-")) == (["toto", "wa-"], ["baby", "child"], ["PL"])
    assert entry("wa-").visibility == "team"
    assert [m.sense for m in line.phrase.words[0].morphs] == [
        entry(name).whole.parts[-1].id for name in ("wa-", "toto")
    ]


def test_a_refused_word_makes_no_entry(bench):
    [line] = lines(text(bench, "Watoto"))
    with pytest.raises(Refusal, match="no gloss yet"):
        gloss(bench, line, 0, "wa-toto", "PL-???", links={0: "entry wa-", 1: "entry toto"})
    assert headwords() == []


def test_links_follow_a_merge_its_undoing_and_a_deletion(bench):
    goes, stays = add(bench, "maji", "water"), add(bench, "maaji", "juice", "water")
    line = gloss(bench, lines(text(bench, "Maji"))[0], 0, "maji", "water")
    merge = merging.merge(stays, goes, by=bench.owner)
    assert menu(bench, line).chosen == f"link {stays.uuid} {stays.whole.parts[1].id}"
    assert Search(entry=stays).run(Gate(bench.owner, Purpose.SHOW)).lines == [line.pk]
    merging.undo(merge, by=bench.owner)
    assert menu(bench, line).entry == str(goes.uuid)
    goes = Entry.objects.get(pk=goes.pk)
    dictionary.delete(goes, version=goes.version, by=bench.owner)
    assert menu(bench, line).chosen == ""
    assert (
        str(goes.uuid) not in bench.client(bench.person()).get(bench.url(f"texts/{line.document_id}/")).text
    )
