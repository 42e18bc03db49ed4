from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.collection.managing.test_in_browser import MICROPHONE
from tests.phones import sound


def test_a_coordinator_tries_a_campaign_in_the_simulator(server, visit):
    server.run("project", "create", "chat", "--language", "sw", "--gloss-language", "en")
    page = visit(width=360, color_scheme="dark")
    page.add_init_script(MICROPHONE)
    last, box = page.locator(".turn").last, page.get_by_label("Message")

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
        found = Axe().run(page)
        assert found.violations_count == 0, f"{page.url}: {found.generate_report()}"

    def then(act, text):
        before = last.get_attribute("data-id") if page.locator(".turn").count() else ""
        act()
        expect(last).not_to_have_attribute("data-id", before)
        expect(last).to_contain_text(text)

    def enter():
        page.keyboard.press("Enter")

    page.goto("/p/chat/whatsapp/connect/")
    check()
    page.goto("/p/chat/admin/campaigns/add/?kind=word")
    page.get_by_label("Your prompts").fill("water\nfire\nstone\nsun")
    page.locator("summary", has_text="WhatsApp").click()
    page.get_by_label("Tasks too").check()
    page.get_by_role("button", name="Open the campaign").click()
    page.get_by_role("link", name="Try it in the simulator").click()
    check()
    page.get_by_role("button", name="Join with a new code").focus()
    then(enter, "Choose your language")
    expect(last.locator("summary")).to_be_focused()
    enter()
    page.keyboard.press("Tab")
    then(enter, "What is your name?")
    expect(box).to_be_focused()
    page.keyboard.type("Asha")
    then(enter, "I agree")
    for _ in range(2):
        page.keyboard.press("Shift+Tab")
    for text in ("Teach", "other companies", "Publish", "water"):
        then(enter, text)
    task = page.locator(f".turn[data-id='{last.get_attribute('data-id')}']")
    page.keyboard.type("neno")
    then(enter, "Say it aloud")
    expect(box).to_have_value("")
    voice = {"name": "a.wav", "mimeType": "audio/wav", "buffer": sound()}
    then(lambda: page.locator("#voice").set_input_files(voice), "Thank you.")

    task.get_by_role("button", name="Reply").click()
    page.keyboard.type("maji")
    check()
    then(enter, "Say it aloud")
    enter()
    expect(page.get_by_role("alert")).to_have_text("Write a message first.")
    page.get_by_role("button", name="Record a voice note").click()
    page.wait_for_function("() => window.spoke")
    then(page.get_by_role("button", name="Stop and send").click, "Your answer is changed")
    page.reload()
    expect(page.locator(".mine audio")).to_have_count(2)
    check()
