import hashlib
import hmac
import json
import secrets

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_a_coordinator_invites_restores_and_brings_in_an_outbox(visit, width, scheme):
    page = visit(width=width, color_scheme=scheme)

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
        found = Axe().run(page)
        assert found.violations_count == 0, f"{page.url}: {found.generate_report()}"

    page.goto("/p/demo/admin/invitations/add/")
    check()
    page.get_by_role("button", name="Make the code").click()
    expect(page.get_by_text("works only on the computer")).to_be_visible()
    check()
    page.emulate_media(media="print")
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    expect(page.get_by_role("button", name="Revoke")).to_be_hidden()
    page.emulate_media(media="screen")

    key, name = secrets.token_hex(32), f"Joiner {width}"
    joining = {"key": key, "code": page.locator("#code").inner_text(), "name": name, "pin": "1234"}
    assert page.request.post("/a/demo/join", data=joining).ok

    digest, body = hashlib.sha256(key.encode()).digest(), json.dumps({"submissions": [{}], "work": False})
    seal = hmac.digest(digest, body.encode(), "sha256").hex()
    lines = [
        {"kusanya": "outbox", "format": 1, "project": "demo"},
        {"holder": hashlib.sha256(digest).hexdigest(), "body": body, "seal": seal},
    ]
    content = "\n".join(map(json.dumps, lines)).encode()
    page.goto("/p/demo/outbox/")
    page.get_by_label("File").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Bring it in").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    check()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the reply").click()
    assert download.value.path().read_text().startswith('{"kusanya":"reply"')

    page.goto("/p/demo/admin/people/")
    check()
    page.get_by_role("link", name=name).click()
    expect(page.get_by_text("A phone of theirs was last seen")).to_be_visible()
    check()
    page.get_by_label("Their phone is lost").check()
    page.get_by_role("button", name="Make their code").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"A code for {name}")
    assert page.request.post("/a/demo/tasks", headers={"Authorization": f"Bearer {key}"}).status == 401
