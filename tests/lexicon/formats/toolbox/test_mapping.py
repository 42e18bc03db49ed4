import pytest

from lexicon.documents.vocabulary import KINDS
from lexicon.formats.items import Options
from lexicon.formats.toolbox.mapping import TARGETS, Marker, propose
from lexicon.formats.toolbox.targets import MEANINGS
from tests.lexicon.formats.toolbox.exchange import MDF, OPTIONS, contents, marked
from workbench.errors import Refusal


def proposed(lines, glosses=("en", "fr"), chosen=None):
    markers = propose(marked(lines), Options("dictionary", "sw", glosses), chosen or {})
    return {each.marker: f"{each.target}:{each.lang}".rstrip(":") for each in markers}


def test_markers_come_with_a_count_and_a_sample():
    markers = {each.marker: each for each in propose(MDF, OPTIONS)}
    assert markers["gn"] == Marker("gn", 1, "eau", "gloss", "fr")
    assert markers["de"] == Marker("de", 0, "", "definition", "en")
    assert "_sh" not in markers


def test_every_field_of_every_kind_of_part_has_a_target():
    for name, kind in KINDS.items():
        homes = {"entry": ("entry", ""), "subentry": ("entry", ""), "sense": ("sense", "")}.get(name, (name,))
        assert set(kind.fields) <= {target.field for target in MEANINGS.values() if target.home in homes}


@pytest.mark.parametrize(
    ("glosses", "national"), [(("en", "fr"), "fr"), (("fr", "en"), "fr"), (("en",), "und"), ((), "und")]
)
def test_the_national_language_is_the_projects_second_and_is_reported(glosses, national):
    assert proposed("lx a|ge b|dn c", glosses) == {
        "lx": "lexeme:sw",
        "ge": "gloss:en",
        "dn": f"definition:{national}",
    }
    (note,) = contents(marked("lx a|ge b|dn c"), options=Options("dictionary", "sw", glosses)).notes
    assert "--marker dn=definition:fr" in note


@pytest.mark.parametrize(
    ("marker", "glosses", "meaning"),
    [
        ("g_Eng", (), "gloss:en"),
        ("d_Mal", ("en", "ms"), "definition:ms"),
        ("d_Mal", ("en",), "definition:und-x-mal"),
        ("g_Fre", (), "gloss:fr"),
        ("g_fra", (), "gloss:fr"),
        ("x_Spn", (), "example-translation:und-x-spn"),
        ("ge_pt-BR", (), "gloss:pt-BR"),
        ("d_Wolof", (), "definition:wo"),
        ("g_Kis", (), "gloss:sw"),
        ("xv_Kis", (), "example:sw"),
        ("lx_sw-Arab", (), "lexeme:sw-Arab"),
        ("lx_ipa", (), "lexeme:sw-fonipa"),
        ("lx_lat", (), "lexeme:sw-x-lat"),
    ],
)
def test_language_suffixes(marker, glosses, meaning):
    assert proposed(f"lx a|lx_Kis a|{marker} b", glosses)[marker] == meaning


def test_values_and_neighbours_decide_for_unknown_markers():
    record = "hw a|cls 3|voice a.mp3|pos n|gl b|hm see p. 12|foto a.JPG|ex c|exlit d|exref e"
    assert proposed(record) == {
        "hw": "lexeme:sw",
        "cls": "entry-other",
        "voice": "recording",
        "pos": "pos",
        "gl": "gloss:en",
        "hm": "other",
        "foto": "picture",
        "ex": "example:sw",
        "exlit": "example-other",
        "exref": "example-note",
    }


def test_one_of_several_languages_gives_the_part_of_speech():
    found = proposed("lx a|ps_Fre nom|ps_Eng n|lx b|ps_Eng v")
    assert (found["ps_Eng"], found["ps_Fre"]) == ("pos", "other")


def test_choices_overrule_the_proposal_and_the_files_declarations():
    chosen = {"\\dn": "gloss", "ge": "definition:spa", "zz": "example translation", "ue": "note:fr"}
    assert proposed("_marker ge note:de:|lx a|ge b|dn c|zz d|ue e", chosen=chosen) == {
        "lx": "lexeme:sw",
        "ge": "definition:es",
        "dn": "gloss:fr",
        "zz": "example-translation:en",
        "ue": "note:fr",
    }


def test_choosing_what_was_proposed_changes_nothing():
    text = MDF + marked("lx b|g_Mal c|or d|ue e|xref 1")
    chosen = {each.marker: f"{each.target}:{each.lang}" for each in propose(text, OPTIONS)}
    assert contents(text, chosen).entries == contents(text).entries


def test_wrong_choices_are_refused_or_reported():
    with pytest.raises(Refusal, match=r"\\ge cannot be read as “glos”") as refusal:
        propose(MDF, OPTIONS, {"ge": "glos"})
    assert ", ".join(TARGETS) in str(refusal.value)
    with pytest.raises(Refusal, match="not a language tag"):
        propose(MDF, OPTIONS, {"ge": "gloss:Français"})
    assert "no marker \\qq" in contents(MDF, {"qq": "gloss"}).notes[-1]
