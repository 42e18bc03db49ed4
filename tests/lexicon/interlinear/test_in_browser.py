import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.sounds import sound

WORDS = "headword\tgloss\nmama\tmother\nbaba\tfather\nchai\ttea\npaa\troof\npaa\tgazelle\n"


def start(server, visit, tmp_path, slug, pasted, **options):
    (file := tmp_path / "words.tsv").write_text(WORDS, "utf-8")
    server.run("project", "create", slug, "--language", "sw", "--gloss-language", "en")
    server.run("import", slug, str(file), "--as", "dictionary")
    page = visit(**options)
    page.goto(f"/p/{slug}/texts/new/")
    page.get_by_label("Title").fill("Kitchen")
    page.get_by_label("Sentences", exact=True).fill(pasted)
    sound_page(page)
    page.get_by_role("button", name="Create the text").press("Enter")
    expect(word(page, 1, 0)).to_be_focused()
    return page


def word(page, sentence, index):
    return page.locator(".shown").nth(sentence - 1).locator("button.word").nth(index)


def keys(page, *strokes):
    """A list is typed, and anything else is a key."""
    for stroke in strokes:
        if isinstance(stroke, list):
            page.keyboard.type(*stroke)
        else:
            page.keyboard.press(stroke)


def sound_page(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_a_correction_is_suggested_in_the_next_sentence(server, visit, tmp_path, width, scheme):
    pasted = "Mama anapika chai. Baba anapika chai. Paa."
    page = start(server, visit, tmp_path, f"gloss-{width}", pasted, width=width, color_scheme=scheme)
    expect(word(page, 1, 0)).to_have_text(re.compile(r"mother\s+\d+% dictionary"))
    expect(word(page, 2, 1)).not_to_contain_text("cook")

    keys(page, "Enter", ["a-na-pika"], "Enter", ["3SG-cook"], "Enter")
    expect(page.get_by_text("has 3 morphemes and “3SG-cook” has 2")).to_be_visible()
    expect(page.get_by_label("Glosses")).to_be_focused()
    sound_page(page)
    keys(page, *["ArrowLeft"] * 4, ["PRS-"], "Enter")
    expect(word(page, 2, 1)).to_have_text(re.compile(r"a-\s+3SG\s+na-\s+PRS\s+pika\s+cook\s+\d+% texts"))
    expect(word(page, 2, 1)).to_have_class("word suggested")
    expect(word(page, 1, 2)).to_be_focused()

    keys(page, "Enter", "Shift+Enter")
    expect(word(page, 3, 0)).to_be_focused()
    expect(page.get_by_text("6 of 7 words glossed")).to_be_visible()
    second = page.locator("#choices bdi[lang=en]").nth(1).inner_text()
    keys(page, "2")
    expect(word(page, 3, 0)).to_have_class("word confirmed")
    expect(word(page, 3, 0)).to_contain_text(second)

    keys(page, "ArrowLeft", "ArrowLeft")
    page.get_by_role("button", name="Add pika to the dictionary").press("Enter")
    page.get_by_role("link", name="Entry of pika").press("Enter")
    page.get_by_role("link", name="Its uses in texts").press("Enter")
    expect(page.locator("mark")).to_have_text(re.compile("anapika"))
    sound_page(page)


def test_sentences_are_edited_timed_and_heard(server, visit, tmp_path):
    page = start(server, visit, tmp_path, "timed", "Mama chai baba. Paa.")
    written = page.locator(".as-written")
    (file := tmp_path / "long.wav").write_bytes(sound(4, container="wav"))
    page.get_by_role("link", name="Settings and recording").click()
    page.get_by_label("Sound file").set_input_files(file)
    sound_page(page)
    page.get_by_role("button", name="Attach").click()
    expect(word(page, 1, 0)).to_be_focused()

    keys(page, ",", ["Tea."], "Enter")
    expect(page.locator(".free")).to_have_text("Tea.")
    expect(word(page, 1, 0)).to_be_focused()
    for seconds, key in [(1, "["), (1.5, "]")]:
        page.evaluate("seconds => { player.currentTime = seconds }", seconds)
        keys(page, key)
    expect(page.get_by_text("0:01 – 0:01.5")).to_be_visible()
    page.evaluate("player.currentTime = 0")
    keys(page, "ArrowUp", "Space")
    expect(page.locator("#player")).to_have_js_property("paused", True)
    assert 1.5 <= page.evaluate("player.played.end(0)") < 4
    assert page.evaluate("player.played.start(0)") == 1

    keys(page, "ArrowRight")
    page.get_by_role("button", name="Split before this word").press("Enter")
    expect(written).to_have_text(["Mama", "chai baba.", "Paa."])
    keys(page, ",")
    sound_page(page)
    page.get_by_role("button", name="Join with the next").press("Enter")
    expect(written).to_have_text(["Mama", "chai baba. Paa."])
    page.get_by_role("button", name="Add a sentence").press("Enter")
    keys(page, ["Mwisho."], "Enter")
    expect(word(page, 3, 0)).to_be_focused()
    keys(page, ",")
    page.get_by_role("button", name="Delete").press("Enter")
    page.get_by_role("link", name="Restore it").press("Enter")
    expect(page.get_by_text("This sentence is deleted")).to_be_visible()
    sound_page(page)
    page.get_by_role("button", name="Restore version 1").press("Enter")
    expect(written).to_have_text(["Mama", "chai baba. Paa.", "Mwisho."])
    expect(word(page, 3, 0)).to_be_focused()


def test_what_is_typed_outlives_another_editors_change_and_moving_away(server, visit, tmp_path):
    page = start(server, visit, tmp_path, "shared", "Mbwa analala.")
    other = visit()
    other.goto(page.url)
    keys(page, ".", ["hound"])
    word(page, 1, 1).click()
    word(page, 1, 0).click()
    expect(page.get_by_label("Glosses")).to_have_value("hound")
    expect(word(other, 1, 0)).to_be_focused()
    keys(other, ".", ["dog"], "Enter")
    expect(word(other, 1, 0)).to_have_class("word confirmed")
    keys(page, "Enter")
    expect(page.get_by_text("has just glossed “Mbwa” as “dog”")).to_be_visible()
    expect(page.get_by_label("Glosses")).to_have_value("hound")
    keys(page, "Enter")
    expect(word(page, 1, 0)).to_contain_text("hound")
