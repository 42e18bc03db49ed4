"""The menu: each page that the person's roles let them open."""

from functools import cache
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from collection.pay import policies
from workbench.projects.roles import Permission

MENU = {
    "": [("Home", "home", Permission.READ)],
    "Gather": [
        ("Contribute", "contribute", Permission.CONTRIBUTE),
        ("Review", "review", Permission.REVIEW),
        ("Campaigns", "admin:campaigns", Permission.COORDINATE),
        ("Progress", "progress", Permission.COORDINATE),
        ("Invitations", "admin:invitations", Permission.COORDINATE),
        ("WhatsApp", "whatsapp", Permission.COORDINATE),
        ("Bring in an outbox", "outbox", Permission.COORDINATE),
        ("Import", "import", Permission.IMPORT),
        ("Export", "export", Permission.IMPORT),
    ],
    "Pay": [
        ("Balances", "balances", Permission.ACCOUNT),
        ("Held work", "held-work", Permission.ACCOUNT),
        ("Payouts", "admin:payouts", Permission.PAY),
        ("Payout methods", "admin:payout-methods", Permission.PAY),
        ("Payout details", "admin:payout-details", Permission.PAY),
        ("Funder's report", "pay-report", Permission.ACCOUNT),
        ("My pay", "my-pay", Permission.READ),
    ],
    "Language": [
        ("Dictionary", "dictionary", Permission.READ),
        ("Texts", "texts", Permission.READ),
        ("Concordance", "concordance", Permission.READ),
        ("Suggestions", "suggestions", Permission.CURATE),
        ("Decisions", "decisions", Permission.CURATE),
        ("Duplicates", "duplicates", Permission.CURATE),
        ("Grammar", "grammar", Permission.READ),
        ("Sentences", "admin:sentences", Permission.READ),
        ("Recordings", "admin:recordings", Permission.READ),
        ("Writing systems", "admin:writing-systems", Permission.CURATE),
        ("Dialects", "admin:dialects", Permission.CURATE),
    ],
    "Translate": [
        ("Translate", "translate", Permission.READ),
        ("Files", "translated-files", Permission.IMPORT),
        ("Models", "chat-models", Permission.GOVERN),
    ],
    "Train": [
        ("Runs", "admin:runs", Permission.TRAIN),
        ("Snapshots", "admin:snapshots", Permission.TRAIN),
        ("Held-out sets", "admin:held-out", Permission.IMPORT),
    ],
    "Project": [
        ("People", "admin:people", Permission.COORDINATE),
        ("App languages", "admin:translations", Permission.TRANSLATE),
        ("Dictionary site", "site-settings", Permission.GOVERN),
        ("Terms of consent", "terms", Permission.GOVERN),
        ("Grants", "admin:grants", Permission.GOVERN),
        ("Audit log", "admin:log", Permission.GOVERN),
        ("Settings", "settings", Permission.GOVERN),
    ],
    "You": [
        ("Your phone", "own-phone", Permission.CONTRIBUTE),
        ("Consent", "consent", Permission.CONTRIBUTE),
        ("API tokens", "tokens", Permission.IMPORT),
    ],
}


def navigation(request: HttpRequest) -> dict[str, Any]:
    if (person := getattr(request, "person", None)) is None:
        return {}

    paying = cache(lambda: policies.current() is not None)

    def menu() -> list[tuple[str, list[tuple[str, str, bool]]]]:
        groups = {
            heading: [(label, reverse(name)) for label, name, needs in pages if person.can(needs)]
            for heading, pages in MENU.items()
            if heading != "Pay" or paying()
        }
        above = (url for links in groups.values() for _, url in links if request.path.startswith(url))
        here = max(above, key=len, default="")
        return [
            (heading, [(*link, link[1] == here) for link in links])
            for heading, links in groups.items()
            if links
        ]

    return {"project": person.project, "menu": menu, "paying": paying}
