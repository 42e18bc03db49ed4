"""The address at which a proxy or tunnel makes Kusanya reachable."""

import re

from workbench.errors import Refusal

ORIGIN = re.compile(r"https://[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:[0-9]{1,5})?")


def public_url(given: str) -> str:
    """As a browser writes it in an Origin header."""
    origin = given.strip().lower().removesuffix("/").removesuffix(":443")
    if origin and not ORIGIN.fullmatch(origin):
        raise Refusal("PUBLIC_URL must be an https address with no path, such as https://words.example.org.")
    return origin
