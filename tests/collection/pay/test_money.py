import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from collection.pay import money
from workbench.errors import Refusal

amounts = st.integers(0, 10**9).flatmap(lambda n: st.sampled_from([n, n * 1000, n * 10**4, n * 10**6]))


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *((text, "1234.5") for text in ("1234.5", "1,234.50", "1.234,50", "1 234,5", "1'234.5", "١٬٢٣٤٫٥")),
        *((text, "12") for text in ("12", " KES 12 ", "12 kes", "12/=", "12.00", "１２")),
        ("1,00,000", "100000"),
        ("1.000.000", "1000000"),
        ("1\u202f500", "1500"),
        ("0.125", "0.125"),
        ("0,125", "0.125"),
        (".5", "0.5"),
        ("1234.567", "1234.567"),
        ("0.00000100", "0.000001"),
    ],
)
def test_an_amount_is_read_in_any_countrys_spelling(text, amount):
    assert money.exact(money.parse(text, "KES")) == amount


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,500", "write 1500 or 1.5"),
        ("12.345", "write 12345 or 12.3450"),
        ("-5", "cannot be negative"),
        ("USD 5", "is in USD"),
        ("1" * 13, "up to"),
        *(
            (text, "not an amount")
            for text in ("", "$5", "1,2,3", "1e3", "nan", "0.0000001", "5k", "1 5", "--1")
        ),
    ],
)
def test_a_doubtful_amount_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        money.parse(text, "KES")


def test_each_currency_has_its_own_coin():
    shown = [money.show(1_234_000_000, code).replace("\u00a0", " ") for code in ("XOF", "UGX", "KES", "TND")]
    assert shown == ["XOF 1,234", "UGX 1,234", "KES 1,234.00", "TND 1,234.000"]
    assert [money.coin(code) for code in ("XOF", "KES", "TND")] == [10**6, 10**4, 10**3]
    assert money.show(-2_500, "XOF") == "XOF\u00a0-0.0025"
    assert money.parse("$5", "USD") == 5_000_000


@given(amounts, st.booleans())
def test_what_a_form_shows_is_read_back(amount, negative):
    amount = -amount if negative else amount
    assert money.parse(money.plain(amount), "TND", signed=True) == amount


@given(amounts)
def test_swiss_apostrophes_only_group(amount):
    """Babel takes two of its own apostrophes for quotation marks, so it cannot write these."""
    swiss = format_decimal(money.exact(amount), locale="en", decimal_quantization=False).replace(",", "'")
    assert amount in money.readings(swiss, "XOF")


@given(amounts, st.sampled_from(["en", "fr", "de", "en_IN", "sw", "ar"]))
def test_a_locales_spelling_is_never_read_as_another_amount_alone(amount, locale):
    assert amount in money.readings(
        format_decimal(money.exact(amount), locale=locale, decimal_quantization=False), "XOF"
    )


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        *((text, "KES") for text in ("Ksh 1500", "KSH1,500.00", "Ksh. 1500", "Ksh.1,500.00", "Ksh 1500/=")),
        *((text, "XOF") for text in ("1 500 FCFA", "1500 F CFA", "1\u202f500\u00a0F\u202fCFA")),
        *((text, "TND") for text in ("1500,000 DT", "1500 د.ت.")),
        ("USh 1500", "UGX"),
        ("$1500", "CAD"),
        ("K1500", "ZMW"),
    ],
)
def test_a_currencys_local_symbols_are_read(text, currency):
    assert 1500 * money.UNIT in money.readings(text, currency)


@pytest.mark.parametrize(
    ("text", "currency"),
    [("USh 5", "KES"), ("Ksh 5", "UGX"), ("5 DT", "XOF"), ("5s", "KES"), ("5k", "ZMW"), ("KES.500", "KES")],
)
def test_a_foreign_or_doubtful_symbol_is_refused(text, currency):
    with pytest.raises(Refusal):
        money.parse(text, currency)
