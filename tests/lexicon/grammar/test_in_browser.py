from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = 360


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE, page.url
    found = Axe().run(page)
    assert found.violations_count == 0, f"{page.url}: {found.generate_report()}"


def test_a_linguist_writes_a_note_and_sees_it_as_they_type(visit):
    page = visit(width=PHONE, color_scheme="dark")
    page.goto("/p/demo/grammar/abbreviations/")
    page.get_by_label("Add abbreviations").fill("PL plural")
    page.get_by_role("button", name="Save").click()
    check(page)
    page.goto("/p/demo/grammar/new/")
    page.get_by_label("Title").fill("Number")
    page.get_by_label("Text", exact=True).fill("Nouns take **prefixes**.")
    page.get_by_role("button", name="Example").click()
    page.get_by_role("button", name="Paradigm").click()
    preview = page.get_by_role("region", name="Preview")
    expect(preview.get_by_role("columnheader", name="PL")).to_be_visible()
    expect(preview.get_by_role("figure").get_by_title("plural")).to_have_text("PL")
    word, gloss = (preview.get_by_text(text).bounding_box() for text in ("word-s", "gloss-PL"))
    assert word["x"] == gloss["x"] and word["y"] < gloss["y"]
    check(page)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Number")
    check(page)
    page.get_by_role("link", name="Notes on PL").click()
    expect(page.get_by_role("link", name="Number")).to_be_visible()
    check(page)
