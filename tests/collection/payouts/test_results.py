import csv
import io

import pytest
import xlsxwriter
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from collection.pay import money
from collection.payouts import checks, results
from collection.payouts.sheets import Choices
from lexicon.formats.dictionaries import File
from tests.collection.payouts.paying import all_paid, balance, crowd, method, owe, payee, result, send, settle
from workbench.errors import Refusal

HEAD = "Reference,Phone,Amount,Currency,Status"


@pytest.fixture
def sent(bench):
    mobile = method(bench)
    payee(bench, mobile, "1500", "0712345678")
    return send(bench, mobile)[0].payouts.get()


def read(bench, payout, *lines, **choices):
    text = "\n".join(lines).format(ref=payout.reference, lower=payout.reference.lower(), uuid=payout.uuid)
    return results.reconcile(payout.batch, result(text), Choices(**choices), by=bench.owner)


@pytest.mark.parametrize(
    "lines",
    [
        [HEAD, "{ref},254712345678,1500,KES,Completed"],
        [
            "\ufeffBulk report",
            "Status,Processed",
            "",
            HEAD,
            '{lower},712345678,"1,500.00",kes, SUCCESS. ',
            HEAD,
        ],
        ["Référence;Montant;Frais;Statut", "{ref};1 500,00;15,00;Réussi"],
        ["{uuid}\t+254712345678\t1500\tSUCCESSFUL"],
        ["Reference,Details,Withdrawn,Status", "QWE123,Pay {ref} May,-1500.00,Completed"],
        ["Receipt,Other party,Amount,Transaction Status", "QWE123,254712345678 - A NAME,1500,Completed"],
        [HEAD, "{ref},2547****678,1500,KES,paid"],
        [HEAD, "{ref},0712345678,Ksh 1500,Ksh,paid"],
    ],
)
def test_a_result_is_read_as_providers_write_it(bench, sent, lines):
    assert [line.verdict for line in read(bench, sent, *lines).lines] == ["paid"]
    assert read(bench, sent, *lines).counts["already"] == 1
    assert (balance(sent.person), checks.problems()) == (("0", "0", "1500"), [])


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (["{ref},0712345678,1500,KES,Processed"], "does not say that the money arrived"),
        (["{ref},0712345678,1500,KES,Unclaimed"], "does not say that the money arrived"),
        (["{ref},0712345678,1500,KES,Not paid"], "is not known"),
        (["{ref},0712345678,1500,KES,"], "no status"),
        (["{ref},0712345678,1500,KES,Failed,DUPLICATE_REFERENCE"], "as a repeat"),
        (["{ref},0712345678,1500,KES,Rejeté,Déjà payé"], "as a repeat"),
        (["{ref},0712345678,-1500,KES,Completed,Payment Reversal"], "of a reversal"),
        (["{ref},0712345678,150,KES,Paid"], "Its amount is “150”"),
        (["{ref},0712345678,USD 1500,KES,Paid"], "Its amount"),
        (["{ref},0712345678,1500,UGX,Paid"], "in “UGX”"),
        (["{ref},0712345679,1500,KES,Paid"], "It went to"),
        (["{ref},2.54712E+11,1500,KES,Paid"], "A spreadsheet shortened"),
        (["KBBBBBBBBBBB,0712345678,1500,KES,Paid"], "has no payout"),
        (["{ref},0712345678,1500,KES,Paid"] * 2, "2 times"),
        (["{ref},0712345678,1500,KES,Paid", ",0712345678,1500,KES,Failed"], "2 times"),
    ],
)
def test_a_doubtful_row_settles_nothing(bench, sent, rows, reason):
    assert [reason in line.reason for line in read(bench, sent, HEAD, *rows).lines] == [True] * len(rows)
    assert balance(sent.person) == ("0", "1500", "0")


def test_a_person_explains_words_and_chooses_columns(bench, sent):
    lines = ["Kumbukumbu,Kiasi,Hali", "{ref},1500,Imelipwa"]
    with pytest.raises(Refusal, match="Choose the column that says whether"):
        read(bench, sent, *lines)
    assert read(bench, sent, *lines, columns={"status": 2}).words == ["imelipwa"]
    assert read(bench, sent, HEAD, "{ref},,1500,,Pending", words={"pending": "paid"}).changes == 0
    assert read(bench, sent, *lines, columns={"status": 2}, words={"imelipwa": "paid"}).counts["paid"] == 1


def test_two_columns_of_status_need_a_choice(bench, sent):
    with pytest.raises(Refusal, match="Choose the column"):
        read(bench, sent, "Reference,Amount,Upload status,Payment status", "{ref},1500,Success,Failed")


@pytest.mark.parametrize(("marked", "said"), [("paid", "Failed"), ("failed", "Paid")])
def test_a_file_does_not_overturn_an_outcome(bench, sent, marked, said):
    settle(sent, marked, by=bench.owner)
    [line] = read(bench, sent, HEAD, "{ref},,1500,," + said).lines
    assert (line.verdict, f"is marked {marked}" in line.reason) == ("aside", True)


def test_number_and_amount_match_only_when_they_name_one_payout(bench, sent):
    mobile = sent.batch.method
    owe([sent.person], "1500")
    for amount in ("20", "20", "30"):
        payee(bench, mobile, amount, "0722000111")
    rows = ["0712345678,1500,Paid", "0722000111,20,Paid", "0722000111,30,Paid"]
    plan = results.reconcile(send(bench, mobile)[0], result("Phone,Amount,Status", *rows), by=bench.owner)
    old, household, clear = plan.lines
    assert ("another batch" in old.reason, "several" in household.reason, clear.verdict) == (
        True,
        True,
        "paid",
    )


def test_only_what_was_previewed_is_applied(bench):
    crowd(mobile := method(bench), 2, "10")
    batch, _ = send(bench, mobile)
    shown = results.preview(batch, all_paid(batch), by=bench.owner).digest
    settle(batch.payouts.first(), "failed", by=bench.owner)
    with pytest.raises(Refusal, match="since the preview"):
        results.reconcile(batch, all_paid(batch), shown=shown, by=bench.owner)


def test_the_exported_file_is_no_result(bench):
    crowd(mobile := method(bench), 2, "10")
    batch, file = send(bench, mobile)
    for data in (file.content, b"%PDF-1.7", b"", b",,\n"):
        with pytest.raises(Refusal):
            results.reconcile(batch, File(data, "a.csv"), by=bench.owner)


def saved(rows, way):
    if way == "xlsx":
        with xlsxwriter.Workbook(out := io.BytesIO(), {"strings_to_numbers": True}) as book:
            book.add_worksheet("About").write(0, 0, "Summary")
            sheet = book.add_worksheet("Rows")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        return out.getvalue()
    csv.writer(text := io.StringIO(), delimiter=way[0]).writerows(rows)
    return text.getvalue().encode(way[1:])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["XOF", "KES", "TND"]),
    st.lists(
        st.tuples(st.sampled_from(["Payé", "FAILED", "pending"]), st.integers(0, 2), st.booleans()),
        min_size=1,
        max_size=5,
    ),
    st.integers(10**6, 10**11),
    st.permutations(range(5)),
    st.sampled_from([",utf-8", ";cp1252", "\tutf-16", "|utf-8-sig", "xlsx"]),
)
def test_only_single_unaltered_rows_settle(bench, currency, fates, owed, order, way):
    with transaction.atomic():
        crowd(mobile := method(bench, currency=currency), len(fates), owed)
        batch, _ = send(bench, mobile)
        rows, expected = [HEAD.split(",")], {}
        for payout, (word, times, altered) in zip(batch.payouts.all(), fates, strict=True):
            amount = money.exact(payout.amount + altered * mobile.coin, money.decimals(currency))
            amount = amount.replace(".", ",") if way[0] == ";" else amount
            rows += [[payout.reference, payout.destination["account"], amount, currency, word]] * times
            settles = times == 1 and not altered
            expected[payout.pk] = {"Payé": "paid", "FAILED": "failed"}.get(settles and word, "unknown")
        file = File(saved([[row[at] for at in order] for row in rows], way), "results")
        for _ in range(2 * bool(rows[1:])):
            results.reconcile(batch, file, by=bench.owner)
            assert dict(batch.payouts.values_list("pk", "state")) == expected
        assert checks.problems() == []
        transaction.set_rollback(True)
