from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

MICROPHONE = """
navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext(), tone = context.createOscillator();
  const output = context.createMediaStreamDestination();
  tone.connect(output);
  tone.start();
  const heard = () => (context.currentTime > 0.6 ? (window.spoke = true) : setTimeout(heard, 50));
  heard();
  return output.stream;
};
"""


def test_opening_a_campaign_keeps_its_files_and_recording_through_a_refusal(server, visit):
    server.run("project", "create", "managed", "--language", "sw", "--gloss-language", "en")
    page = visit(width=360)
    page.add_init_script(MICROPHONE)

    def sees(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()

    page.goto("/p/managed/admin/campaigns/add/")
    page.get_by_role("link", name="Give a word").click()
    page.get_by_label("Upload a list").check()
    expect(page.get_by_label("Your prompts")).to_be_hidden()
    sheet = {"name": "words.csv", "mimeType": "text/csv", "buffer": b"Prompt;Note\nwater;to drink\nfire;\n"}
    page.get_by_label("Files").set_input_files(sheet)
    page.get_by_text("Instructions", exact=True).click()
    page.get_by_role("button", name="Record", exact=True).click()
    page.wait_for_function("() => window.spoke")
    page.get_by_role("button", name="Stop").click()
    page.get_by_text("Who takes part").click()
    page.get_by_label("Only the people ticked").check()
    page.get_by_role("button", name="Open the campaign").click()
    sees("Nobody could take part")
    page.get_by_label("Only the people ticked").uncheck()
    page.get_by_role("button", name="Open the campaign").click()
    sees("with 2 prompts")
    assert page.get_by_label("The spoken instructions").evaluate("audio => audio.play().then(() => true)")
    page.get_by_role("link", name="Prompts").click()
    sees("to drink")


def test_charts_are_drawn_and_a_decision_asks_only_what_it_needs(server, visit):
    page = visit(color_scheme="dark")
    page.goto("/p/demo/admin/campaigns/")
    page.locator("a[href$='?status=pending']").first.click()
    page.get_by_role("link", name="Fix or reject").first.click()
    reason = page.get_by_label("It is copied")
    expect(reason).to_be_hidden()
    page.get_by_label("Reject", exact=True).check()
    expect(reason).to_be_visible()
    for path in ("progress/", "progress/people/"):
        page.goto(f"/p/demo/{path}")
        assert page.locator("canvas").first.evaluate("canvas => Chart.getChart(canvas).data.labels.length")
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
