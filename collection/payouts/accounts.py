"""Phone numbers, account numbers and addresses: always text, and kept in one spelling."""

import re
import unicodedata

import phonenumbers
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from phonenumbers import PhoneNumberFormat

from collection.payouts.models import Method
from workbench.errors import Refusal
from workbench.phrases import phrase


def clean(text: str, method: Method) -> str:
    if method.kind == Method.Kind.MOBILE:
        return _phone(text, method.country)
    return _email(text) if method.kind == Method.Kind.PAYPAL else _account(text)


def _phone(text: str, country: str) -> str:
    wrong = Refusal(
        phrase("This phone number is not right. Check it, and start with + and the country code.")
    )
    try:
        number = phonenumbers.parse(text, country or None)
    except phonenumbers.NumberParseException:
        raise wrong from None
    # The library would dial letters as a keypad does, and an O is then a 6.
    if any(map(str.isalpha, text)) or number.extension or not phonenumbers.is_valid_number(number):
        raise wrong
    if country and number.country_code != (code := phonenumbers.country_code_for_region(country)):
        raise Refusal(phrase("This way of paying needs a number that starts with +{code}."), code=code)
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def _email(text: str) -> str:
    try:
        validate_email(text)
    except ValidationError:
        text = ""
    if not re.fullmatch(r"\w[\w.+'-]*@[\w.-]+", text):
        raise Refusal(phrase("This e-mail address is not right. Check it."))
    return text.lower()


def _account(text: str) -> str:
    account = "".join(str(unicodedata.decimal(c, c)) for c in text if not c.isspace()).upper()
    sound = re.fullmatch(r"\+\d{4,33}|(?=.*\d)[A-Z\d][A-Z\d./-]{3,33}", account)
    iban = re.fullmatch(r"[A-Z]{2}\d\d[A-Z\d]{11,30}", account)
    if not sound or (iban and int("".join(str(int(c, 36)) for c in account[4:] + account[:4])) % 97 != 1):
        raise Refusal(phrase("This account number is not right. Check it."))
    return account


def written(account: str, method: Method) -> str:
    """As the method's provider takes it."""
    if method.kind != Method.Kind.MOBILE or method.phones == Method.Phones.PLUS:
        return account
    if method.phones == Method.Phones.DIGITS:
        return account.removeprefix("+")
    number = phonenumbers.parse(account)
    if number.country_code != phonenumbers.country_code_for_region(method.country):
        return account
    return re.sub(r"\D", "", phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL))


def masked(account: str) -> str:
    name, at, host = account.partition("@")
    return f"{name[0]}…@{host}" if at else account and f"…{account[-3:]}"


def key(text: str, method: Method) -> str:
    """What is left of a number after a provider and a spreadsheet have each had their way with it."""
    if method.kind == Method.Kind.PAYPAL:
        return text.casefold()
    if method.kind == Method.Kind.BANK:
        return re.sub(r"[\W_]", "", re.sub(r"\.0+$", "", text)).upper().lstrip("0")
    # M-Pesa follows the number with its holder's name.
    found = re.search(r"\d[\d\s().-]*", re.sub(r"[.,]0$", "", text))
    return re.sub(r"\D", "", found[0] if found else "").lstrip("0")


def keys(account: str, method: Method) -> set[str]:
    """Every `key` that stands for this account."""
    found = {key(account, method)}
    if method.kind == Method.Kind.MOBILE and account:
        found.add(str(phonenumbers.parse(account).national_number))
    return found
