"""Finite-state analysers."""

from workbench.errors import Refusal


def check(data: bytes) -> str:
    if data.startswith(b"HFST\0"):
        return "An HFST analyser."
    if all(len(line.split(b"\t")) in (1, 2, 4, 5) for line in data.splitlines()) and b"\t" in data:
        return "An AT&T analyser."
    raise Refusal("This is not an analyser: give an HFST file in optimised-lookup form, or AT&T text.")
