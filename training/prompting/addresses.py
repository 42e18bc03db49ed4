"""Which addresses a model's server may have."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit, urlunsplit

from training.prompting.failures import Failed
from training.spec.chat import Trouble
from workbench.errors import Refusal

LONGEST = 300
# Where clouds hand a machine its credentials, beyond the link-local ranges.
METADATA_NAMES = {"metadata", "metadata.google.internal", "metadata.goog", "instance-data.ec2.internal"}
METADATA_NUMBERS = set(map(ip_address, ["100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254"]))


def clean(address: str) -> str:
    """The address in one spelling, up to what comes before /chat/completions. Nothing is looked up."""
    try:
        parts = urlsplit(address := address.strip())
        host = (parts.hostname or "").encode("idna").decode().rstrip(".") if parts.port != 0 else ""
    except ValueError:
        host = ""
    unspaced = address.isprintable() and " " not in address and "\\" not in address
    if not (host and unspaced and parts.scheme in ("http", "https") and len(address) <= LONGEST):
        raise Refusal("That is not a server's address: give one such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise Refusal("The address must hold no password or query: give the key in its own field.")
    if host in METADATA_NAMES or ((number := _number(host)) and _is_barred(number)):
        raise Refusal("That is a link-local or cloud metadata address: give the address of a model's server.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return urlunsplit((parts.scheme, parts.netloc.lower(), path, "", ""))


def resolve(host: str) -> list[str]:
    """The numbers to connect to, so that no second look-up can give others. `OSError` if it has none."""
    numbers = list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None)))
    if any(_is_barred(ip_address(number)) for number in numbers):
        raise Failed(
            Trouble.ADDRESS,
            "The server's name leads to a link-local or cloud metadata address: "
            "give the address of a model's server.",
        )
    return numbers


def _number(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host.partition("%")[0])
    with suppress(OSError):  # Resolvers also read one long number, octal and hexadecimal.
        return IPv4Address(socket.inet_aton(host))
    return None


def _is_barred(number: IPv4Address | IPv6Address) -> bool:
    if isinstance(number, IPv6Address) and number.ipv4_mapped:
        number = number.ipv4_mapped
    return number.is_link_local or number.is_multicast or number in METADATA_NUMBERS
