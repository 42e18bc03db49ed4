import pytest

from lexicon.documents import likeness
from tests.lexicon.documents.trees import entry, field, part, sense


def likely(*entries):
    def fold(form):
        return form.text.strip("-").lower().replace("á", "a")

    profiles = [likeness.profile(id_, each, ["sw"], fold) for id_, each in enumerate(entries)]
    return likeness.likely(profiles, lambda done: None)


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (entry("nyumba", sense("House; home")), ("same", "same")),
        (entry("nyumba", part("sense", definition="a house to live in")), ("same", "like")),
        (entry("nyumba"), ("same", "unknown")),
        (entry("nyumba", part("sense", field("gloss", "maison", lang="fr"))), ("same", "unknown")),
        (entry("Nyumbá", sense("house")), ("marks", "same")),
        (entry("jumba", part("variant", form="nyumba"), sense("house")), ("variant", "same")),
        (entry("nymuba", sense("house")), ("near", "same")),
        (entry("nyumba", sense("family")), None),
        (entry("nyumba", homograph="2"), None),
        (entry("nyumba", sense("house"), homograph="2"), ("same", "same")),
        (entry("-nyumba"), None),
        (entry("nyumbu", sense("mule")), None),
        (entry("makazi", sense("house")), None),
        (entry("nyumbi", sense("house", pos="v")), None),
        (entry("nyumbi", field("relation", "nyumba", ref="house"), sense("house")), None),
    ],
)
def test_a_pair_needs_a_like_spelling_and_no_difference_in_meaning(other, why):
    house = entry("nyumba", sense("house", pos="n"), homograph="1", id="house")
    assert [(pair.spelling, pair.meaning) for pair in likely(house, other)] == ([why] if why else [])


def test_meanings_that_differ_in_one_language_count_for_little():
    def saw(gloss, **texts):
        return entry("ari", sense(gloss, field("gloss", "आरी", lang="ne")), **texts)

    assert [pair.meaning for pair in likely(saw("saw"), saw("saw"), saw("tray"))] == [
        "same",
        "mixed",
        "mixed",
    ]
    assert likely(saw("saw", homograph="1"), saw("tray", homograph="2")) == []


def test_the_likeliest_come_first():
    words = [("nyumba", "house"), ("nyumbe", "house"), ("mbwa", "dog"), ("mbwa", "dog")]
    found = likely(*(entry(word, sense(gloss)) for word, gloss in words))
    assert [(pair.one, pair.other) for pair in found] == [(2, 3), (0, 1)]


def test_words_that_many_meanings_have_are_no_likeness():
    verbs = [entry(f"{n}" * 9, sense(f"to {n}")) for n in range(30)]
    assert likely(entry("paa", sense("to rise")), entry("paa", sense("to scrape")), *verbs) == []


def test_a_meaning_that_many_entries_have_does_not_join_near_spellings():
    names = [
        entry(name, sense("a name")) for name in ("kedar", "kesar", *(letter * 5 for letter in "abcdefghijk"))
    ]
    assert (len(likely(*names[:2])), likely(*names)) == (1, [])


def test_a_crowd_of_like_entries_is_not_compared_each_with_each():
    found = likely(*[entry("mbwa", sense("dog"))] * 500)
    assert 499 <= len(found) <= 500 * likeness.NEIGHBOURS
