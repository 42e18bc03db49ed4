"""Texts and grammars through the import and export pages, in Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from frontend.demo import SAMPLE
from tests.frontend.test_dictionary import accessible
from tests.frontend.test_journey import open_page, press

TOOLBOX = (
    "\\id Story\n\n\\ref 1\n\\tx watoto wanacheza\n\\mb wa- toto wa- na- cheza\n"
    "\\ge PL- child 3PL- PRS- play\n\\zz Les élèves jouent.\n"
)


def preview(page, name, content, kind):
    open_page(page, "Import")
    page.locator("[name=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_label(kind).check()
    press(page, "Preview")


def exported(page, format_):
    page.get_by_label(format_).check()
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    page.get_by_role("link", name="Go back").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_a_text_is_decoded_mapped_imported_and_exported(server, visit):
    server.run("project", "create", "tiers", "--language", "sw-Arab")
    page = visit()
    page.goto("/p/tiers/")
    preview(page, "story.txt", TOOLBOX.encode("cp1252"), "Interlinear texts")
    page.get_by_label("Encoding").select_option(label="Western European (Windows, Latin-1)")
    rows = page.get_by_role("region", name="The first rows")
    expect(rows).to_contain_text("PL-child 3PL-PRS-play")

    page.get_by_label("zz holds").select_option("translation")
    page.get_by_label("Language of zz").fill("fr")
    press(page, "Preview again")
    expect(rows).to_contain_text("Les élèves jouent.")
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.get_by_role("region", name="Markers").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert accessible(page) is True
    page.set_viewport_size({"width": 1280, "height": 800})
    press(page, "Import")
    page.get_by_role("link", name="Open the texts").click()
    page.get_by_role("link", name="Story").click()
    expect(page.locator(".free[lang=fr]")).to_have_text("Les élèves jouent.")
    expect(page.locator(".words")).to_have_attribute("dir", "ltr")  # Whatever script the tag names.

    open_page(page, "Export")
    tabs = page.get_by_role("navigation", name="What to export").get_by_role("link")
    assert tabs.nth(0).bounding_box()["y"] == tabs.nth(1).bounding_box()["y"]
    page.get_by_role("link", name="Interlinear texts").click()
    assert accessible(page) is True
    assert '<item type="gls" lang="fr">Les élèves jouent.</item>' in exported(page, "FLEx text")
    assert "\\m wa-toto wa-na-cheza\n" in exported(page, "Backslash lines")

    preview(page, "grammar.md", (SAMPLE / "grammar.md").read_bytes(), "A grammar")
    press(page, "Import")
    page.get_by_role("link", name="Open the grammar").click()
    expect(page.get_by_role("link", name="Verbs")).to_be_visible()
