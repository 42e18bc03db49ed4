import pytest
from python_calamine import CalamineWorkbook

from collection.payouts import details, methods
from collection.payouts.methods import Column
from tests.collection.payouts.paying import method, payee, send
from workbench.errors import Refusal
from workbench.projects.roles import Forbidden


@pytest.mark.parametrize(
    ("phones", "number"), [("plus", "+254712345678"), ("digits", "254712345678"), ("national", "0712345678")]
)
def test_a_project_lays_out_its_own_file(bench, phones, number):
    columns = [
        Column("N°", "row"),
        Column("Tel", "account"),
        Column("Sum", "amount"),
        Column("For", "fixed", "007"),
    ]
    mobile = method(bench, columns=columns, format="semicolons", decimal_comma=True, phones=phones)
    payee(bench, mobile, "1250.5", "٠٧١٢ ٣٤٥ ٦٧٨")
    assert send(bench, mobile)[1].content.decode() == f"N°;Tel;Sum;For\r\n1;{number};1250,50;007\r\n"


def test_a_number_that_starts_with_zero_keeps_it(bench):
    mobile = method(bench, currency="XOF", country="CI", phones="national", header=False)
    payee(bench, mobile, "1250.5", "+225 07 07 12 34 56")
    assert send(bench, mobile)[1].content.startswith(b"0707123456,1250,")


def test_a_workbook_holds_text_as_text(bench, tmp_path):
    bank = method(bench, "bank", "TND", format="xlsx")
    payee(bench, bank, "12.3456", "0012 3456 7890 1234 5678", name="=SUM(A1);@x 'Ali-Ben", bank="007")
    batch, file = send(bench, bank)
    (path := tmp_path / file.name).write_bytes(file.content)
    _, row = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    reference = batch.payouts.get().reference
    assert row == ["SUM(A1);x 'Ali-Ben", "007", "00123456789012345678", 12.345, "TND", reference]


@pytest.mark.parametrize(("currency", "amount"), [("USD", "100.75"), ("HUF", "100"), ("JPY", "100")])
def test_paypals_file(bench, currency, amount):
    paypal = method(bench, "paypal", currency)
    payee(bench, paypal, "100.759000", "Name@Example.org")
    batch, file = send(bench, paypal)
    line = f"name@example.org,{amount},{currency},{batch.payouts.get().reference},,PAYPAL\r\n"
    assert file.content.decode() == line


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"kind": "paypal"}, "PayPal does not pay in KES"),
        ({"columns": [Column("Phone", "account")]}, "one for the amount"),
        ({"columns": [Column("=1+1", "account"), Column("", "amount")]}, "formula"),
        ({"phones": "national", "country": ""}, "need that country"),
    ],
)
def test_a_method_that_could_not_work_is_refused(bench, options, sentence):
    with pytest.raises(Refusal, match=sentence):
        method(bench, **options)


def test_a_method_in_use_keeps_its_currency(bench):
    payee(bench, mobile := method(bench), "1", "0712345678")
    with pytest.raises(Refusal, match="keeps its kind and currency"):
        methods.save(mobile, name="Other", kind="mobile", currency="USD", by=bench.owner)


@pytest.mark.parametrize(
    ("kind", "account", "sentence"),
    [
        ("mobile", "071234567", "not right"),
        ("mobile", "0712345O78", "not right"),
        ("mobile", "+221771234567", r"starts with \+254"),
        ("mobile", " ", "Fill in"),
        ("bank", "=1234", "not right"),
        ("bank", "GB82 WEST 1234 5698 7654 33", "not right"),
        ("paypal", "=a@example.org", "not right"),
    ],
)
def test_wrong_details_are_refused(bench, kind, account, sentence):
    with pytest.raises(Refusal, match=sentence):
        payee(bench, method(bench, kind, "USD"), "1", account, name="A", bank="B")


def test_only_payers_see_details(bench):
    bank = method(bench, "bank")
    person = payee(bench, bank, "1", "GB82 WEST 1234 5698 7654 32", name="A", bank="B")
    own = details.of(person, by=person)
    assert (own.account, own.values) == ("…432", {})
    assert details.of(person, by=bench.person("treasurer")).account == "GB82WEST12345698765432"
    coordinator = bench.person("coordinator")
    with pytest.raises(Forbidden):
        details.of(person, by=coordinator)
    with pytest.raises(Forbidden):
        details.save(person, bank, {}, by=coordinator)
