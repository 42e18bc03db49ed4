"""Amounts are whole millionths of a currency's unit. Nothing here passes through a float."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel import localedata, numbers
from babel.core import get_global

from workbench.errors import Refusal

PLACES = 6
UNIT = 10**PLACES
MOST = 10**11 * UNIT
LONGEST = 40
# Spaces, apostrophes and the Arabic thousands mark only ever group digits.
SEPARATORS = str.maketrans(dict.fromkeys("\u00a0\u202f\u2009'’٬", " ") | {"−": "-"})
ARABIC_POINT = "٫"
WRITTEN = re.compile(r"(-?)\s*([^\d-]*?)\s*(-?)([.,٫]?\d(?:[\d., ٫]*\d)?)\s*(\D*)")
# After digits, these say thousands and millions, though they are also some currencies' symbols.
MULTIPLES = ("K", "M")


def currency(code: str) -> str:
    if not numbers.is_currency(code := code.strip().upper()):
        raise Refusal(
            f"“{code[:20]}” is not a currency: give its three-letter code, such as KES, XOF or USD."
        )
    return code


def decimals(currency: str) -> int:
    return numbers.get_currency_precision(currency)


def coin(currency: str) -> int:
    """The least that can be handed over."""
    return 10 ** (PLACES - decimals(currency))


def is_name(text: str, currency: str) -> bool:
    """Whether it is the currency's code, or its symbol in English or in a country that uses it."""
    name = _bare(text)
    return name in (currency, _bare(numbers.get_currency_symbol(currency, "en"))) or name in _symbols(
        currency
    )


def _bare(name: str) -> str:
    return re.sub(r"[\s\u200e\u200f]|(?<=\w)\.", "", name.upper())


@cache
def _symbols(currency: str) -> set[str]:
    lands = {
        land
        for land in get_global("territory_currencies")
        if currency in numbers.get_territory_currencies(land)
    }
    locales = (name for name in localedata.locale_identifiers() if name.rpartition("_")[2] in lands)
    return {_bare(numbers.get_currency_symbol(currency, locale)) for locale in locales}


def readings(text: str, currency: str) -> set[int]:
    """Every amount that the text could mean: two for “1,500”, and none if it is no amount."""
    spelt = "".join(str(unicodedata.decimal(c, c)) for c in text.strip()[: LONGEST + 1]).translate(SEPARATORS)
    if len(spelt) > LONGEST or not (match := WRITTEN.fullmatch(spelt)) or (match[1] and match[3]):
        return set()
    before, digits, after = _bare(match[2]), match[4], _bare(match[5])
    for name in {before, after} - {"/=", "/-", ""}:
        if name != currency and numbers.is_currency(name):
            raise Refusal(f"“{text.strip()}” is in {name}, but this is in {currency}: give it in {currency}.")
        if after in MULTIPLES or not is_name(name, currency):
            return set()
    sign = -1 if match[1] or match[3] else 1
    # In “Ksh.500” the point may only end the abbreviation.
    abbreviated = match.end(2) == match.start(4) and before[-1:].isalpha()
    spellings = {digits, digits.removeprefix(".") if abbreviated else digits}
    found = (_read(each, point) for each in spellings for point in (".", ",", ARABIC_POINT))
    return {sign * amount for amount in found if amount is not None}


def _read(digits: str, point: str) -> int | None:
    whole, _, fraction = digits.partition(point)
    # Thousands, or the hundreds above a thousand that India groups by.
    grouped = re.fullmatch(r"\d*|[1-9]\d{0,2}([., ])(\d{3}\1)*\d{3}|[1-9]\d?,(\d\d,)+\d{3}", whole)
    if not grouped or not re.fullmatch(rf"\d{{0,{PLACES}}}0*", fraction):
        return None
    return int(re.sub(r"\D", "", whole) or 0) * UNIT + int(fraction.ljust(PLACES, "0")[:PLACES])


def parse(text: str, currency: str, *, signed: bool = False) -> int:
    """What a person typed, in any country's spelling, unless it could mean two things."""
    match sorted(readings(text, currency), key=abs):
        case [amount] if abs(amount) > MOST:
            raise Refusal(f"An amount can be up to {show(MOST, currency)}.")
        case [amount] if amount < 0 and not signed:
            raise Refusal("This amount cannot be negative.")
        case [amount]:
            return amount
        case [small, large]:
            raise Refusal(f"“{text.strip()}” could mean two amounts: write {plain(large)} or {plain(small)}.")
    raise Refusal(
        f"“{text.strip()[:LONGEST]}” is not an amount: write digits, with up to {PLACES} after the point."
    )


def exact(amount: int, places: int = 0) -> str:
    """With a point, no grouping, and at least so many decimals. It never rounds."""
    whole, fraction = divmod(abs(amount), UNIT)
    tail = f"{fraction:0{PLACES}}".rstrip("0").ljust(places, "0")
    return f"{'-' * (amount < 0)}{whole}{'.' * bool(tail)}{tail}"


def plain(amount: int) -> str:
    """For a form's box: `parse` reads it back."""
    text = exact(amount)
    return text + "0" * bool(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text))


def show(amount: int, currency: str) -> str:
    return f"{currency}\u00a0{Decimal(exact(amount, decimals(currency))):,f}"
