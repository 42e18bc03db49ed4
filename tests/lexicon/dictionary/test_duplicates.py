import pytest

from lexicon.dictionary.duplicates import merging, offering
from lexicon.dictionary.models import Merge, Pair
from tests.lexicon.dictionary.tidying import fresh, queries, state, withdrawn_source, word, worked
from tests.lexicon.documents.trees import field, part, sense, texts
from tests.lexicon.entries import headwords, retype
from workbench.errors import Refusal
from workbench.projects import sources
from workbench.projects.models import AuditEntry, Change, Channel
from workbench.projects.roles import Forbidden

OFFERS = "dictionary/duplicates/"


def look(bench, client):
    response = client.post(bench.url(OFFERS + "look/"))
    assert worked().result["sentence"] in client.get(response.url).text
    return client.get(bench.url(OFFERS))


def offered(response):
    return [(pair.one.headword, pair.other.headword) for pair, *_ in response.context["pairs"]]


def merge_url(bench, *entries):
    return bench.url("dictionary/merge/?entries=" + ",".join(str(entry.uuid) for entry in entries))


def relations(entry):
    return [(each.text, each.ref) for inner in fresh(entry).whole.walk() for each in inner.named("relation")]


def test_likely_pairs_are_offered_and_a_refusal_is_remembered_until_taken_back(bench):
    client = bench.client(bench.person("linguist"))
    assert "Find duplicates" in client.get(bench.url(OFFERS)).text
    for lexeme, gloss in [("nyumba", "house"), ("nyumbá", "house"), ("paa", "roof"), ("paa", "gazelle")]:
        word(bench, lexeme, gloss)
    assert offered(look(bench, client)) == [("nyumba", "nyumbá")]
    pair = Pair.objects.values("one", "other").get()
    client.post(bench.url(OFFERS), pair)
    assert offered(look(bench, client)) == []
    assert offered(client.get(bench.url(OFFERS + "?dismissed"))) == [("nyumba", "nyumbá")]
    assert offered(client.post(bench.url(OFFERS + "?dismissed"), pair, follow=True)) == []
    assert offered(client.get(bench.url(OFFERS))) == [("nyumba", "nyumbá")]


def test_only_the_likeliest_are_kept_and_the_page_asks_no_more_for_more(bench, monkeypatch):
    client = bench.client()
    twins = [word(bench, "mbwa", "dog") for _ in range(4)]
    merging.merge(*twins[:2], by=bench.owner)
    look(bench, client)
    few = queries(client, bench.url(OFFERS))
    twins = [word(bench, "mbwa", "dog") for _ in range(8)]
    merging.merge(*twins[:2], by=bench.owner)
    monkeypatch.setattr(offering, "MAX_OFFERS", 25)
    assert look(bench, client).context["page"].paginator.count == 25
    assert queries(client, bench.url(OFFERS)) == few


def test_offers_and_merges_are_shown_only_to_those_who_see_both_entries(bench):
    linguist = bench.person("linguist")
    named = {"visibility": "named", "source": sources.of(linguist, Channel.WEB)}
    one, other, _ = (word(bench, "siri", "secret", **named) for _ in range(3))
    theirs, owners = bench.client(linguist), bench.client()
    look(bench, theirs)
    done = merging.merge(one, other, by=linguist)
    assert "siri" not in look(bench, owners).text
    assert owners.get(merge_url(bench, one)).status_code == 400
    assert owners.post(bench.url(f"dictionary/merge/{done.pk}/undo/")).status_code == 404
    assert offered(theirs.get(bench.url(OFFERS))) == [("siri", "siri")]


def test_a_merge_by_hand_is_one_change_that_relations_follow_and_undo_takes_back(bench):
    client = bench.client()
    goes = word(
        bench, "mmbwa", sense("dog", part("example", form="Mmbwa hubweka."), id="t"), "scoundrel", id="B"
    )
    stays = word(bench, "mbwa", sense("dog", id="s"), id="A")
    pointers = [field("relation", "mmbwa", ref=ref) for ref in ("B", "t", "", "mmbwa")]
    cat = word(
        bench, "paka", pointers[0], sense("cat", sense("kitten", *pointers[1:], field("relation", "simba")))
    )
    before = state()
    assert str(stays.uuid) in client.get(merge_url(bench, goes) + "&q=dog").text
    assert "hubweka" in client.get(merge_url(bench, goes, stays)).text
    assert state() == before

    response = client.post(
        merge_url(bench, goes, stays), {"stays": 1, "first_version": 1, "second_version": 1}
    )
    assert (response.url, headwords()) == (bench.url(f"dictionary/{stays.uuid}/"), ["mbwa", "paka"])
    assert texts(fresh(stays).whole, "gloss") == ["dog", "scoundrel"]
    assert texts(fresh(stays).whole, "form") == ["Mmbwa hubweka.", "mmbwa"]
    assert relations(cat) == [("mbwa", "A"), ("mbwa", "s"), ("mbwa", "A"), ("mbwa", "A"), ("simba", "")]
    change = Change.objects.get(action="merged")
    assert {fresh(each).change for each in (stays, goes, cat)} == {change}
    assert AuditEntry.objects.get(action="merged").details == {
        "other": goes.pk,
        "change": change.pk,
        "repointed": 1,
    }

    undo = bench.url(f"dictionary/merge/{Merge.objects.get().pk}/undo/")
    assert undo in client.get(bench.url(OFFERS)).text
    assert undo not in client.post(undo, follow=True).text
    assert state() == before
    assert "already been undone" in client.post(undo).text


def test_undoing_keeps_later_edits_and_goes_from_the_latest_merge_back(bench):
    first, second, third = (word(bench, lexeme, lexeme.upper()) for lexeme in ("a", "b", "c"))
    earlier = merging.merge(second, first, by=bench.owner)
    retype(bench.owner, "b", "B", "Bee")
    later = merging.merge(third, fresh(second), by=bench.owner)
    with pytest.raises(Refusal, match="undo that merge first"):
        merging.undo(earlier, by=bench.owner)
    assert merging.undo(later, by=bench.owner)
    assert merging.undo(earlier, by=bench.owner)
    assert [texts(fresh(each).whole, "gloss") for each in (first, second, third)] == [["A"], ["Bee"], ["C"]]


def test_an_entry_changed_since_the_page_was_opened_is_shown_again_and_not_merged(bench):
    one, other = word(bench, "mbwa", "dog"), word(bench, "mmbwa", "cur")
    retype(bench.owner, "mmbwa", "cur", "hound")
    response = bench.client().post(
        merge_url(bench, one, other), {"stays": 1, "first_version": 1, "second_version": 1}
    )
    for shown in ("just changed", "hound", 'name="second_version" value="2"', 'value="1" checked'):
        assert shown in response.text
    assert headwords() == ["mbwa", "mmbwa"]


def test_what_the_merger_cannot_see_is_kept_and_not_shown(bench):
    hidden = [withdrawn_source(bench).pk]
    stays = word(bench, "mbwa", "dog")
    goes = word(bench, "mbwa", sense("dog", field("gloss", "untold", sources=hidden)))
    assert "untold" not in bench.client().get(merge_url(bench, stays, goes)).text
    merging.merge(stays, goes, by=bench.owner)
    assert fresh(stays).whole.parts[0].fields[1] == field("gloss", "untold", sources=hidden)


@pytest.mark.parametrize(
    ("staying", "going", "expected"),
    [
        ("public", "team", "team"),
        ("team", "public", "team"),
        ("public", "members", "members"),
        ("named", "members", "named"),
        ("members", "named", "choose that one"),
        ("named", "team", "same visibility"),
        ("named", "named", "same visibility"),
    ],
)
def test_a_merge_never_widens_who_sees_anything(bench, staying, going, expected):
    linguist = bench.person("linguist")
    stays = word(bench, "a", visibility=staying, source=sources.of(linguist, Channel.WEB))
    goes = word(bench, "b", visibility=going, status="draft", source=sources.of(linguist, Channel.IMPORT))
    if " " in expected:
        assert expected in bench.client(linguist).get(merge_url(bench, stays, goes)).text
        with pytest.raises(Refusal, match=expected):
            merging.merge(stays, goes, by=linguist)
    else:
        merging.merge(stays, goes, by=linguist)
        assert (fresh(stays).visibility, fresh(stays).status) == (expected, "draft")


def test_undoing_does_not_open_up_what_a_later_edit_holds_in_place(bench):
    stays, goes = (
        word(bench, "wazi", "open", visibility="public"),
        word(bench, "siri", "secret", visibility="team"),
    )
    done = merging.merge(stays, goes, by=bench.owner)
    retype(bench.owner, "wazi", "secret", "a secret")
    assert not merging.undo(done, by=bench.owner)
    assert (headwords(), fresh(stays).visibility) == (["siri", "wazi"], "team")


def test_relations_follow_from_any_depth(bench):
    stays, goes, inner, others = (
        word(bench, "a", id="A"),
        word(bench, "b", id="B"),
        field("relation", "b", ref="B"),
        [],
    )
    for _ in range(6):
        others.append(word(bench, "c", inner))
        inner = sense("deeper", inner)
    merging.merge(stays, goes, by=bench.owner)
    assert [relations(other) for other in others] == [[("a", "A")]] * 6


def test_a_relation_does_not_spell_out_a_headword_that_its_readers_may_not_see(bench):
    stays, goes = word(bench, "siri", id="A", visibility="team"), word(bench, "wazi", id="B")
    other = word(bench, "neno", field("relation", "wazi", ref="B"))
    merging.merge(stays, goes, by=bench.owner)
    assert relations(other) == [("wazi", "A")]


def test_odd_ids_and_headwords_are_only_text_to_the_database(bench):
    odd = 'a" || @.x == "\\ %s 𞤀'
    stays, goes = word(bench, "a", id="A"), word(bench, odd, id=odd)
    other = word(bench, "b", field("relation", odd, ref=odd))
    merging.merge(stays, goes, by=bench.owner)
    assert relations(other) == [("a", "A")]


def test_only_curators_merge_and_only_two_entries_that_exist(bench):
    one, other = word(bench, "a"), word(bench, "b")
    researcher = bench.person("researcher")
    with pytest.raises(Forbidden):
        merging.merge(one, other, by=researcher)
    with pytest.raises(Refusal, match="with itself"):
        merging.merge(one, one, by=bench.owner)
    client = bench.client(researcher)
    for url in (bench.url(OFFERS), bench.url(OFFERS + "look/"), merge_url(bench, one, other)):
        assert client.post(url).status_code == 403
    merging.merge(one, other, by=bench.owner)
    for url in (merge_url(bench), merge_url(bench, one) + ",x", merge_url(bench, one, other)):
        assert bench.client().get(url).status_code == 400
