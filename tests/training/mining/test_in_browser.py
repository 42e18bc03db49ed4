from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_an_alignment_fits_a_phone_and_its_lines_meet_their_words(visit):
    page = visit(width=360)
    page.goto("/p/demo/mining/align/")
    page.get_by_label("A sentence").fill(f"كتاب {'mrefu' * 9} Zanzibar")
    page.get_by_label("Its translation").fill("Zanzibar book")
    page.get_by_role("button", name="Align this pair").click()
    expect(picture := page.get_by_role("img", name="Lines join")).to_be_visible()
    line = picture.locator("line").last.bounding_box()
    ours, theirs = (word.bounding_box() for word in picture.get_by_text("Zanzibar").all())
    assert theirs["y"] - 10 < line["y"] < theirs["y"] + theirs["height"]
    assert ours["y"] < line["y"] + line["height"] < ours["y"] + ours["height"] + 10
    page.get_by_text("As a table").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
