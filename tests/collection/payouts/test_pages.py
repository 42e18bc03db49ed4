import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.payouts import batches, results
from collection.payouts.models import Batch, Method
from tests.collection.payouts.paying import all_paid, balance, crowd, method, payee, send
from tests.projects import Bench, new_project
from workbench.projects.scoping import within

LISTS = ["admin/payouts/", "admin/payouts/add/", "admin/payout-methods/", "admin/payout-details/"]


def addresses(bench):
    person = payee(bench, mobile := method(bench), "10", "0712345678")
    batch, _ = send(bench, mobile)
    upload = results.receive(batch, all_paid(batch), by=bench.owner)
    return [
        *(f"admin/payouts/{batch.pk}/{page}" for page in ("", "file/", "sheet/", "results/")),
        f"admin/payouts/results/{upload.pk}/",
        f"admin/payout-methods/{mobile.pk}/",
        f"admin/payout-details/{person.pk}/",
    ]


def test_only_this_projects_payers_see_payouts(bench, tmp_path):
    owner, coordinator = bench.client(), bench.client(bench.person("coordinator"))
    assert {owner.get(bench.url(page)).status_code for page in LISTS} == {404}
    pages = addresses(bench)
    assert {owner.get(bench.url(page), follow=True).status_code for page in LISTS + pages} == {200}
    assert {coordinator.get(bench.url(page)).status_code for page in LISTS + pages} == {403}
    stranger = new_project("other")
    with within(stranger.project_id):
        method(other := Bench(stranger, tmp_path))
    assert {owner.get(other.url(page)).status_code for page in pages} == {404}


@pytest.mark.parametrize("kind", Method.Kind.values)
def test_a_method_is_saved_again_unchanged(bench, kind):
    way, client = method(bench, kind, "USD", country="KE" * (kind == "mobile")), bench.client()
    before, address = list(Method.objects.values()), bench.url(f"admin/payout-methods/{way.pk}/")
    form = client.get(address).context["form"]
    assert client.post(address, {field.name: field.value() or "" for field in form}).status_code == 302
    assert list(Method.objects.values()) == before


def test_double_clicks_on_a_batch_are_harmless(bench):
    person, client = payee(bench, mobile := method(bench), "10", "0712345678"), bench.client()
    drafts = [client.post(bench.url("admin/payouts/add/"), {"method": mobile.pk}) for _ in range(2)]
    assert "already holds" in drafts[1].text
    for data in ({"do": "approve", "version": 1}, {"do": "export"}, {"do": "paid", "rest": "on"}):
        assert [client.post(drafts[0].url, data).status_code for _ in range(2)] == [302, 302]
    assert (balance(person), Batch.objects.get().exports.count()) == (("0", "0", "10"), 1)


def test_a_large_batch_is_paged(bench, django_assert_max_num_queries):
    crowd(mobile := method(bench), 120, "10")
    batch, client = batches.draft(mobile, by=bench.owner), bench.client()
    address = bench.url(f"admin/payouts/{batch.pk}/")
    with django_assert_max_num_queries(35):
        assert client.get(address + "?page=3").text.count('name="payouts"') == 20
    assert client.get(address + "?q=0712000007").text.count('name="payouts"') == 1
    refused = client.post(address + "results/", {"file": SimpleUploadedFile("a.csv", b"a,b")})
    assert "has not been exported" in refused.text
