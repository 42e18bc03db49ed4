import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import Refusal
from workbench.writing import ldml
from workbench.writing.alphabet import Alphabet, checked
from workbench.writing.folding import Folding
from workbench.writing.ordering import Order
from workbench.writing.proposing import propose

SWAHILI = "a b ch d e f g h i j k l m n nd ng ng’ ny o p r s t u v w y z"


def is_ascending(keys):
    return all(one < other for one, other in pairwise(keys))


def in_order(words, letters="", rules="", tag="und"):
    return is_ascending(map(Order(tag, letters.split(), rules).sort_key, words.split()))


@pytest.mark.parametrize(
    ("letters", "words"),
    [
        (SWAHILI, "nu nda ngo ng’a nyo"),
        ("nd ng ng’ ny", "ma nu nda ngo ng’a nyo oa"),
        (SWAHILI, "Nu NDA Ngo ng'a ngʼe Ng’o nyo"),
        (SWAHILI, "pa qa ra wa xa ya"),
        ("a aa b", "ab az aa áa aab b"),
        ("a e é f", "ea èb ez éa f"),
        ("z y a", "zebra yam apple"),
        ("a b ! ǂ", "a b !a ǂa"),
        ("", "a A -a á ab -b =c *d"),
    ],
)
def test_words_sort_by_the_alphabet(letters, words):
    assert in_order(words, letters)


def test_icu_knows_languages_and_rules_place_what_letters_do_not():
    assert in_order("zon älg", tag="sv")
    assert in_order("älg zon")
    assert in_order("ba aa za ca", "b a", "&z < c")


@given(
    st.lists(
        st.sampled_from(
            [
                "a",
                "aa",
                "b",
                "c",
                "ch",
                "e",
                "é",
                "ɛ",
                "n",
                "ng",
                "ng’",
                "ñ",
                "ŋ",
                "o",
                "ø",
                "æ",
                "z",
                "!",
                "-",
                "7",
                "ж",
                "дж",
                "ߊ",
            ]
        ),
        unique=True,
    )
)
def test_any_list_of_letters_is_the_order_and_each_is_its_own_initial(letters):
    order = Order("und", letters)
    assert is_ascending(map(order.sort_key, letters))
    assert [order.initial(letter + "w") for letter in letters] == letters


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=300))
def test_any_text_has_a_short_key_that_composition_does_not_change(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert len(Order("und", SWAHILI.split()).sort_key(text)) < 400
    assert unicodedata.normalize("NFD", Folding()(composed)) == Folding()(decomposed)


@pytest.mark.parametrize(
    ("letters", "word", "initial"),
    [
        (SWAHILI, "Ng'ombe", "ng’"),
        (SWAHILI, "-ngoja", "ng"),
        (SWAHILI, "ńdá", "nd"),
        ("e é", "Été", "é"),
        ("e é", "ère", "e"),
        ("- a", "-a", "-"),
        ("", "*=Àba", "a"),
        ("", "ˈba", "b"),
        ("", "เกม", "ก"),
        ("i ı", "Ilık", "ı"),
        ("", "", ""),
    ],
)
def test_the_letter_that_a_word_is_browsed_under(letters, word, initial):
    assert Order("und", letters.split()).initial(word) == initial


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bàrá", "bara"),
        ("ŋɔ́", "ngo"),
        ("ma³⁵", "ma"),
        ("ߓߊ߫", "ߓߊ"),
        ("a-b", "a b"),
        ("=ka", "ka"),
        ("ɵ", "o"),
    ],
)
def test_search_keys_join(one, other):
    fold = Folding([], [["ŋ", "ng"], ["o", "ɔ"], ["ɔ", "ɵ"]])
    assert fold(one) == fold(other)


def test_search_keys_keep_vowel_signs_and_the_alphabets_signs():
    assert Folding()("कि") != Folding()("कु")
    assert Folding(["!"])("!ui") == "!ui"


@pytest.mark.parametrize(
    ("alphabet", "cause"),
    [
        (Alphabet(["abcdefghijk"], []), "too long"),
        (Alphabet([], [["ŋ"]]), "alone"),
        (Alphabet([], [], "n < < g"), "ICU cannot"),
        (Alphabet([], [], "&a < " + "å" * 25), "six marks"),
        (Alphabet([chr(0x4E00 + n) for n in range(601)], []), "at most 600"),
    ],
)
def test_an_unusable_alphabet_is_refused(alphabet, cause):
    with pytest.raises(Refusal, match=cause):
        checked(alphabet, "sw")


def test_letters_are_kept_once_in_nfc():
    assert checked(Alphabet(["A", "a", "e\u0301", "É"], [[]]), "sw") == (["a", "é"], [], "")


def test_digraphs_and_tones_are_proposed():
    text = "ng’ombe ng'aa ng’oa nyumba nyota chai chui bàbá kèké títì ñaa ɓaa nane gari yai hapa Москва"
    letters, confusables, _ = propose([text], "sw")
    assert " ".join(letters) == "a b ɓ ch e g h i k m n ng’ ny ñ o p r t u y"
    assert confusables == [["b", "ɓ"], ["a", "á", "à"], ["e", "é", "è"], ["i", "í", "ì"]]


def test_other_scripts_get_their_own_proposals():
    assert " ".join(propose(["кӏвал кӏан къе къал йикъ кал"], "lez").letters) == "а в е и й к къ кӏ л н"
    assert propose(["किताब काम"], "hi").letters == ["क", "त", "ब", "म"]
    with pytest.raises(Refusal, match="no words"):
        propose(["123", "词典"], "zh")


def file(collation="", characters=""):
    return (
        f"<ldml xmlns:sil='urn://www.sil.org/ldml/0.1'><characters><exemplarCharacters>{characters}"
        f"</exemplarCharacters></characters><collations><collation>{collation}</collation></collations></ldml>"
    ).encode()


@pytest.mark.parametrize(
    "collation",
    [
        r"<cr><![CDATA[&n < ny <<< Ny < \u014B <<< Ŋ < a << á]]></cr>",
        "<rules><reset>n</reset><p>ny</p><t>Ny</t><p><cp hex='14B'/></p><pc>a</pc><s>á</s></rules>",
        "<rules><reset before='primary'><first_non_ignorable/></reset>"
        "<p>n</p><p>ny</p><pc>ŋa</pc><s>á</s></rules>",
        "<special><sil:simple>n N\n(ny Ny)\n\\u014B Ŋ\n(a A) á</sil:simple></special>",
    ],
)
def test_each_kind_of_ldml_rules_gives_the_order(collation):
    letters, confusables, rules = ldml.read(file(collation, r"['\-Aan\uA78C]"), "qaa")
    assert letters == ["n", "ny", "ŋ", "a"]
    assert confusables == [["ng", "ŋ"], ["a", "á"]]
    assert in_order("nu nya ŋa an án", " ".join(letters), rules)


def test_exemplars_alone_give_letters():
    assert ldml.read(file(characters="[a-c é e {ch} {e\u0300} ñ n]"), "es").letters == [
        "a",
        "b",
        "c",
        "ch",
        "e",
        "n",
        "ñ",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not whole XML"),
        (file()[:-9], "not whole XML"),
        (b"<lift/>", "not LDML"),
        (b" " * 2_000_001, "at most 2 MB"),
        (file(characters=r"['\-\uA78C]"), "no letters"),
        (file(characters="[a-"), "not a set"),
        (file(characters="[^a]"), "too many"),
        (file("<cr>&lt; &lt;</cr>"), "ICU cannot"),
    ],
    ids=range(8),
)
def test_a_bad_ldml_file_is_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        ldml.read(data, "sw")


def test_an_entity_reads_no_file(tmp_path):
    (letters := tmp_path / "letters").write_text("[a-z]")
    declared = f'<!DOCTYPE ldml [<!ENTITY x SYSTEM "{letters.as_uri()}">]>'.encode()
    with pytest.raises(Refusal, match="no letters"):
        ldml.read(declared + file(characters="&x;"), "sw")
