"""Prompts and answers for `submit`: made-up strings of a sentence's length, each different."""

SECONDS = 20.0
SYLLABLES = ["ba", "ké", "ŋo", "su", "ndi", "më", "la", "ti", "wo", "ña"]


def prompt(number: int) -> str:
    return f"The neighbours brought {number} baskets to the market this morning."


def answer(number: int) -> str:
    return (
        f"Dëkk ñi indi nañu {''.join(SYLLABLES[int(digit)] for digit in str(number))} ca ja ba tey ci suba."
    )
